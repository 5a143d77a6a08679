"""A network's explanation is complete and true: its values give the run's new state, and its arithmetic holds."""

import re
from html.parser import HTMLParser

import numpy as np
import pytest

import learnscope as ls
from learnscope.core.notation import Math
from learnscope.core.numbers import show
from learnscope.views.diagram import diagram
from learnscope.views.look import Look
from learnscope.views.pictures import picture

TWO, THREE = ls.dataset("overlapping", size=14), ls.dataset("blobs", classes=3, size=15, noise=0.9)
CURVE = ls.dataset("sine", size=11)
FUNCTIONS = {
    "sigmoid": lambda xi, k: 1 / (1 + np.exp(-k * xi)),
    "bipolar": lambda xi, k: np.tanh(k * xi / 2),
    "tanh": lambda xi, k: np.tanh(k * xi),
    "relu": lambda xi, k: np.where(xi.real > 0, xi, 0),
    "linear": lambda xi, k: xi,
    "step": lambda xi, k: (xi.real >= 0) * 1.0,
    "softmax": lambda xi, k: np.exp(k * xi) / np.exp(k * xi).sum(),
}


def mlp(**settings):
    return ls.MLP(**{"hidden": (3, 2), "steepness": 1.3, "learning_rate": 0.02} | settings)


CASES = {
    **{f"perceptron {name}": (ls.Perceptron(activation=name), TWO) for name in ("step", "sign", "linear")},
    "perceptron of three classes": (ls.Perceptron(), THREE),
    "ADALINE of three classes": (ls.Perceptron(activation="linear"), THREE),
    "ADALINE regression": (ls.Perceptron(), CURVE),
    "pocket": (ls.Perceptron(pocket=True, start_weights="zeros", fires_at_zero=False), TWO),
    **{f"mlp {name}": (mlp(activation=name, output_activation=name), TWO) for name in list(FUNCTIONS)[:-1]},
    "mlp softmax": (mlp(output_activation="softmax"), THREE),
    "mlp cross-entropy": (mlp(loss="cross-entropy"), TWO),
    "mlp softmax cross-entropy": (mlp(loss="cross-entropy", momentum=0), THREE),
    "mlp batches": (mlp(batch_size=4, l2=0.02), THREE),
    "mlp summed batch": (mlp(batch_size="all", batch_gradient="sum"), TWO),
    "mlp penalties": (mlp(l1=0.01, l2=0.03, extra_inputs=("x1*x2",)), TWO),
    "mlp without hidden layers": (mlp(hidden=()), CURVE),
    "rbf": (ls.RBF(units=3, epochs=10), CURVE),
    "rbf step": (ls.RBF(units=3, centers="random", output_activation="step"), TWO),
    "rbf of three classes": (ls.RBF(units=3, centers="ols", output_activation="step"), THREE),
    "rbf least squares": (ls.RBF(units=3, centers="random", solver="least-squares"), TWO),
    **{
        f"kohonen {name}": (ls.Kohonen(units=6, conscience=name), TWO)
        for name in ("none", "frequency", "desieno", "single-pass")
    },
    **{
        f"map {lattice} {shape}": (ls.SOM(rows=3, columns=4, radius=1.2, lattice=lattice, neighborhood=shape), TWO)
        for lattice in ("rectangular", "hexagonal")
        for shape in ("gaussian", "bubble")
    },
    "map without a radius": (ls.SOM(rows=1, columns=3, radius=0), CURVE),
    **{name: (ls.LVQ(units=5, variant=name, placing_share=0), TWO) for name in ("lvq1", "olvq1", "lvq2.1", "lvq3")},
    "lvq on a map": (ls.LVQ(rows=2, columns=2, epochs=2), THREE),
    "lvq placing": (ls.LVQ(units=3, epochs=2), THREE),
    "lvq of one unit": (ls.LVQ(units=1, variant="lvq3", placing_share=0), TWO),
}
every_case = pytest.mark.parametrize("case", CASES)


def start(case):
    return ls.Run(*CASES[case], seed=2, scaling="standard")


def close(found, expected):
    for a, b in zip(*(part if isinstance(part, list) else [part] for part in (found, expected)), strict=True):
        np.testing.assert_allclose(a, b, rtol=1e-9, atol=1e-11)


def corrected(step, weights, inputs):
    inputs = np.r_[1, inputs]
    xi = weights @ inputs
    if step.activation == "linear":
        y = xi
    elif len(xi) > 1:
        y = np.eye(len(xi))[xi.argmax()]
    else:
        y = np.where(xi >= 0 if step.fires_at_zero else xi > 0, 1, -1 if step.activation == "sign" else 0)
    close([step.xi, step.y], [xi, y])
    return weights - step.rate * np.outer(y - step.d, inputs)


def redo_perceptron(step, state):
    weights = corrected(step, step.weights_before[0], step.x)
    if "pocket" in step.values:
        takes = step.pocket_accuracy > step.pocket_accuracy_before
        close(state["pocket"], weights if takes else step.pocket_before)
    return [weights]


def redo_rbf(step, state):
    centers, widths, weights = step.weights_before
    phi = np.exp(-((np.linalg.norm(step.x - centers, axis=1) / widths) ** 2))
    close(step.phi, phi)
    if step.solved:
        close(step.xi, step.weights[2] @ np.r_[1, phi])
        return [centers, widths, step.weights[2]]
    return [centers, widths, corrected(step, weights, phi)]


def loss(step, weights):
    y = step.x
    for layer in weights:
        y = FUNCTIONS[step.output_activation if layer is weights[-1] else step.activation](
            layer @ np.r_[1, y], step.steepness
        )
    if step.loss == "squared":
        return 0.5 * ((y - step.d) ** 2).sum()
    return -(step.d * np.log(y) + (len(y) == 1) * (1 - step.d) * np.log(1 - y)).sum()


def redo_mlp(step, state):
    """The gradient comes from a complex step on the loss, which knows nothing of backpropagation."""
    weights, inputs = [], [step.x, *step.y]
    for number, old in enumerate(step.weights_before):
        delta = np.zeros(len(old))
        for unit in range(len(old)):
            nudged = [layer.astype(complex) for layer in step.weights_before]
            nudged[number][unit, 0] += 1e-30j
            delta[unit] = np.imag(loss(step, nudged)) * 1e30
        close(step.delta[number], delta)
        gradient = step.gradients_before[number] + np.outer(delta, np.r_[1, inputs[number]])
        if not step.closes_batch:
            close(step.gradients[number], gradient)
            weights.append(old)
            continue
        gradient /= step.batch_count if step.batch_gradient == "mean" else 1
        gradient[:, 1:] += step.l1 * np.sign(old[:, 1:]) + step.l2 * old[:, 1:]
        change = step.momentum * step.changes_before[number] - step.rate * gradient
        close(step.changes[number], change)
        weights.append(old + change)
    return weights


def contest_shares(step, distances, state):
    units, rates = np.eye(len(distances)), step.win_rates_before
    if step.conscience == "desieno":
        rates = rates + step.beta * (units[distances.argmin()] - rates)
    if step.conscience == "frequency":
        winner = np.lexsort([distances, step.wins_before * distances])[0]
    else:
        winner = (distances - (step.conscience != "none") * step.gamma * (1 / len(units) - rates)).argmin()
    if step.conscience == "single-pass":
        rates = rates + step.beta * (units[winner] - rates)
    close([state["win_rates"], state["wins"], step.winner], [rates, step.wins_before + units[winner], winner])
    return step.rate * units[winner]


def map_shares(step, distances, state):
    apart = step.lattice_distances
    assert apart.argmin() == distances.argmin() == step.winner
    if step.neighborhood == "bubble" or not step.radius:
        return step.rate * (apart <= step.radius + 1e-9)
    return step.rate * np.exp(-(apart**2) / (2 * step.radius**2))


def lvq_shares(step, distances, state):
    shares, pair, own = np.zeros(len(distances)), distances.argsort()[:2], step.own_rates_before.copy()
    signs, first = np.where(step.labels[pair] == step.label, 1, -1), pair[0]
    if step.variant == "lvq1":
        shares[first] = signs[0] * step.rate
    elif step.variant == "olvq1":
        shares[first], own[first] = signs[0] * own[first], own[first] / (1 + signs[0] * own[first])
    elif signs.sum() == 0 and np.divide(*distances[pair]) > (1 - step.window) / (1 + step.window):
        shares[pair] = signs * step.rate
    elif signs.sum() == 2 and step.variant == "lvq3":
        shares[pair] = step.both_right * step.rate
    close(state["own_rates"], np.minimum(own, step.highest_rate))
    return shares


def redo_units(step, state):
    distances = np.linalg.norm(step.x - step.weights_before, axis=1)
    close(step.distances, distances)
    shares = contest_shares if "conscience" in step.values else map_shares if "pulls" in step.values else lvq_shares
    return step.weights_before + shares(step, distances, state)[:, None] * (step.x - step.weights_before)


@every_case
def test_the_values_alone_give_the_new_state(case):
    run = start(case)
    for _ in range(32):
        step, state = run.step(), run.moment().state
        if "winner" in step.values:
            close(run.weights[0] if run.learner.name == "rbf" else run.weights, redo_units(step, state))
        else:
            redo = {"perceptron": redo_perceptron, "mlp": redo_mlp, "rbf": redo_rbf}[run.learner.name]
            close(run.weights, redo(step, state))


def evaluated(text):
    text = re.sub(r"‖(.*)‖", r"norm(\1)", text.replace("x₁", "0.7"))
    text = re.sub(r"(?<![a-z])\(([^()]*,[^()]*)\)", r"array([\1])", text)
    for sign, python in {"−": "-", "·": "*", "²": "**2", "½": "0.5"}.items():
        text = text.replace(sign, python)
    functions = {name: getattr(np, name) for name in ("exp", "log", "tanh", "array")}
    return eval(text, functions | {"sgn": np.sign, "norm": np.linalg.norm})


def every_focus(run):
    for layer, shape in enumerate(run.learner.shapes(run.problem)):
        for unit in range(shape[0]):
            for weight in (None, *range(max(shape[1:], default=1))):
                yield layer, unit, weight


@every_case
def test_the_printed_arithmetic_holds_for_every_focus(case, monkeypatch):
    monkeypatch.setattr(show, "__defaults__", (14,))  # so that rounding hides no mistake
    run, checked = start(case), 0
    focuses = list(every_focus(run))
    for number in range(18):
        step = run.step()
        for told in (step, *(step.about(*focus) for focus in focuses[number % 6 :: 6])):
            assert [phase.name for phase in told.phases] == [phase.name for phase in step.phases]
            assert list(told.row) == list(step.row)
            for line in (line.text for card in told.cards for line in card.lines if isinstance(line, Math)):
                if line.startswith(("= ", "y − d = ")):
                    _, numbers, result = line.split("= ")
                    np.testing.assert_allclose(evaluated(numbers), evaluated(result), 1e-9, 1e-11, err_msg=line)
                    checked += 1
    assert checked >= 18


@every_case
def test_a_step_is_typeset_drawn_and_shows_its_code(case):
    run = start(case).advance(steps=16)
    step, moment = run.step(), run.moment()
    assert "\\" not in step._repr_html_() + str(step)
    assert all(f"def {rule.__name__}(" in step.code for phase in step.phases for rule in phase.rules)
    assert step.phases[0].rules
    assert "Scaled from" in str(step)
    for layer, unit, weight in list(every_focus(run))[::-7]:
        told = step.about(layer, unit, weight)
        assert told.focus[:2] == (layer, unit)
        look = Look(steps=(step,), selected=(layer, unit), weight=weight, still=False)
        assert "selected" in diagram(moment, look).layers
        assert "this sample" in picture(moment, look).layers


def test_the_perceptrons_worked_example():
    run = ls.Run(ls.Perceptron(learning_rate=0.5), ls.dataset("and"), shuffle=False, weights=[[[-0.25, 0.5, -0.5]]])
    step = run.advance(steps=2).step()
    assert "= (−0.25) · 1 + 0.5 · 1 + (−0.5) · 0 = 0.25" in str(step)
    assert "= −0.5 · (1 − 0) · (1, 1, 0) = (−0.5, −0.5, 0)" in str(step)
    assert "Scaled" not in str(step)
    row = {"x": [1, 0], "ξ": 0.25, "y": 1, "d": 0, "Δw": [-0.5, -0.5, 0], "w": [-0.75, 0, -0.5]}
    assert {name: np.asarray(cell).tolist() for name, cell in step.row.items()} == row


def test_the_worked_example_of_backpropagation():
    net = ls.MLP(hidden=(2,), output_activation="sigmoid", learning_rate=0.5, momentum=0.9)
    run = ls.Run(net, ls.Dataset([[1, 0.5]], [1], task="regression"), scaling="none")
    run.set_weights([[[0.1, 0.4, -0.3], [-0.2, 0.2, 0.5]], [[0.05, 0.6, -0.7]]])
    first, second = run.step(), run.step()
    assert first.focus == second.focus == (1, 0, 1)
    for told, results in (
        (first, ("0.5021", "0.1239", "0.6365")),
        (first.about(0, 0, 2), ("0.5866", "−0.2955")),
        (second.about(0, 1, 0), ("−0.23",)),
    ):
        assert all(f"= {result}\n" in str(told) for result in results)
    np.testing.assert_allclose(second.about(0, 1).row["w"], [-0.229989525, 0.170010475, 0.485005238], atol=1e-9)


def test_the_line_before_the_step_is_drawn():
    run = ls.Run(ls.Perceptron(learning_rate=0.5), ls.dataset("and"), shuffle=False, weights=[[[-0.25, 0.5, -0.5]]])
    right, wrong = run.advance(steps=1).step(), run.step()
    assert "line before" not in picture(run.moment(), Look(steps=(right,))).layers
    close(picture(run.moment(), Look(steps=(wrong,))).layers["line before"].points @ (0.5, -0.5), 0.25)


def test_a_long_sum_shows_its_largest_terms():
    run = ls.Run(ls.Perceptron(), ls.Dataset([np.arange(1, 13)], [1], task="regression"), scaling="none")
    run.set_weights([[[0, *[1] * 11, -2]]])
    assert "= (−2) · 12 + 1 · 11 + 1 · 10 + … = 42" in str(run.step())


def test_the_picture_lights_a_sample_that_has_since_been_removed():
    run = ls.Run(ls.SOM(), TWO, seed=1, shuffle=False, scaling="standard").advance(steps=13)
    step, last = run.step(), run.problem.train.inputs[13]
    run.set_data(TWO.take(np.arange(3)))
    layers = picture(run.moment(), Look(steps=(step,))).layers
    close(layers["this sample"].points[0], last)
    old = run.problem.input_scaler.unscaled(step.weights_before)
    tails, tips, _ = layers["moves"].points.reshape(-1, 3, 2).transpose(1, 0, 2)
    assert all(np.isclose(old, tail).all(axis=1).any() for tail in tails)
    assert (np.linalg.norm(tips - last, axis=1) < np.linalg.norm(tails - last, axis=1)).all()


@pytest.mark.parametrize("learner", [ls.Perceptron(), ls.MLP(), ls.RBF(units=2), ls.LVQ(units=2, placing_share=0)])
def test_class_names_stay_text(learner):
    names, tags, texts = ["<b>$x$", r"<b>\frac{a}"], [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(ls.Run(learner, ls.Dataset([[0, 1], [2, 3]], names), seed=1, shuffle=False).step()._repr_html_())
    assert "b" not in tags
    assert any(text.endswith("of class <b>$x$") for text in texts)
