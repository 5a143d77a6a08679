"""Lesson files, links, lessons made from runs, and strangers' text."""

import base64
import random
import re
import zlib
from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from support import small_run

import learnscope as ls
from learnscope import lessons
from learnscope.data.generators import Recipe
from learnscope.lab.learners import LEARNERS
from learnscope.lessons import Condition, as_html, as_inline_html, from_run, parse, to_text
from learnscope.lessons.conditions import DIAGNOSES
from learnscope.lessons.marking import Marker
from learnscope.lessons.measurements import MEASUREMENTS, Work

KEPT = (Path(__file__).parent / "version-1.md").read_text(encoding="utf-8")
DOCS = Path(__file__).parents[2] / "docs"
GOAL = [{"text": "Go on.", "check": "steps > 0"}]


def test_a_version_1_file_opens_and_works():
    lesson = parse(KEPT)
    first, second, third = map(lesson.start, range(3))
    assert (first.seed, first.weights[0].tolist(), first.problem.options.shuffle) == (7, [[0.25, -0.5, 0.5]], False)
    assert (first.problem.train.classes, len(first.problem.test)) == (("čáp", "žába"), 1)
    assert (len(second.problem.train), third.population.ravel().tolist()) == (24, [0, 1, 2, 2.5])
    assert (lesson.prediction.answer, lesson.afterwards) == (2, "Neuron je přímka.")
    assert [lesson.is_practice(goal) for goal in range(3)] == [False, True, True]
    third.place([2.95])
    for goal, run in enumerate([first.advance(), second.advance(epochs=3), third]):
        assert lesson.check(goal, run.moment()).met


def test_text_and_links_give_the_same_lesson():
    lesson = parse(KEPT)
    assert parse(to_text(lesson)) == lessons.from_link(lessons.to_link(lesson)) == lesson
    assert lessons.fingerprint(lesson) != lessons.fingerprint(parse(KEPT.replace("Climb", "Rise")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "  \r\n"])
def test_as_people_save_it(encoding, line_end):
    lesson = parse(("\n" + KEPT).replace("\n", line_end).encode(encoding))
    assert (lesson.title, lesson.goals[0]) == ("Všechno, co lekce umí", parse(KEPT).goals[0])
    assert (lesson.afterwards, lesson.stages[0].subject.classes) == ("Neuron je přímka.", ("čáp", "žába"))


def test_as_copied_from_a_web_page():
    assert parse(KEPT.replace(" = ", "\xa0=\xa0", KEPT.count(" = ") - 1)) == parse(KEPT)  # all that are in the head


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("+++\nformat", "format", "first line must be"),
        ("+++\n\nPříliš", "Příliš", "never closed"),
        ("format = 1", "format = 2", "newer learnscope"),
        ("seed = 7", "seed 7", "Line 8 "),
        ('"Play."', "“Play.”", "straight quotes"),
        ('"Play."', r'"$\sigma$"', "single quotes"),
        ('"Play."', r'"$\frac{1}{2}$"', "goal 1, hint.*single quotes"),
        ('"Play."', r'"$\theta$"', "goal 1, hint.*single quotes"),
        ('"Play."', r'"$\nu$"', "goal 1, hint.*single quotes"),
        ('"Play."', r'"$a \neq b$"', "goal 1, hint.*single quotes"),
        ("epoch > 2", "dead_units = 0", "goal 2, check 3: The model mlp has no dead_units"),
        ("epoch > 2", "train_error near 1 within 2 %", "no share"),
        ("epoch > 2", "train_accuracy near 95 % within 2", "is a share"),
        ('text = "Climb."', 'text = "Climb."\nmarked = true', "cannot be marked"),
        ("title =", "titel =", "no key 'titel'; did you mean 'title'"),
        ("hint =", "hnit =", "In goal 1: .*did you mean 'hint'"),
        ('text = "Climb."', "", "In goal 3: The key 'text' is missing"),
        ('text = "Climb."', "text = 3", "goal 3, text: This must be text"),
        ("answer = 2", "answer = 3", "from 1 to 2"),
        ("seed = 7", 'seed = "x"', "start, seed: This should be a valid integer"),
        ("learning_rate = 0.5", "learning_rate = -1", "In start: learning_rate must be"),
        ("learning_rate = 0.5", "self = 1", "no setting 'self'"),
        ("[[[0.25, -0.5, 0.5]]]", "[[[0.25, -0.5]]]", "In start: Output layer"),
        ('"margin"', '"margins"', "no view"),
        ('"learning_rate", "weights"', '"momentum"', "no control"),
        ("[2.5]]", "[4]]", "In goal 3, start: Individual 4 lies outside"),
        ('"moons"', '"/etc/hosts"', "no data set"),
        ("size = 30", "size = 1000000", "limit is 20,000"),
        ("hidden = [3]", "hidden = [1000, 1000]", "limit is 200,000"),
        ('"x^2"', "\"__import__('os')\"", "goal 3, start"),
        ("epoch > 2", "epochz > 2", "goal 2, check 3: There is no measurement"),
        ("epoch > 2", "best > 2", "no measurement"),
        ("epoch > 2", "epoch > 1 + 1", "not a number"),
        ("epoch > 2", "epoch > nan", "finite"),
        ("epoch > 2", "print(1)", "Write a measurement"),
        ("epoch > 2", "train_accuracy > 95", "is a share"),
        ("epoch > 2", "activation > tanh", "Compare activation with ="),
        ("epoch > 2", "activation = tahn", "did you mean 'tanh'"),
        ("epoch > 2", "weights near [a]", "numbers with commas"),
        ("lacks overfitting", "has overfit", "did you mean 'overfitting'"),
        ("seed = 7", "seed = " + "[" * 5000, "nested"),
        ("Neuron je", "x" * 30_000, "afterwards.*20000"),
        ("Neuron je", "x" * 1_000_000, "limit is 1,000,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_gets_a_sentence_that_says_where(old, new, said):
    assert old in KEPT
    with pytest.raises(ls.InputError, match=said):
        parse(KEPT.replace(old, new, 1))


def test_a_value_of_any_wrong_kind_is_refused_or_harmless():
    lines, rng = KEPT.split("\n"), random.Random(0)
    values = ["[]", "{}", '""', "-1", "nan", "true", "[[]]", '["a"]', "[{a = 1}]", "1979-05-27", "{a = 1}", "[1, [2]]"]
    for number in [k for k, line in enumerate(lines) if re.match(r'\w+ = (?!""")', line)]:
        for value in rng.sample(values, 6):
            text = "\n".join([*lines[:number], f"{lines[number].split(' = ')[0]} = {value}", *lines[number + 1 :]])
            try:
                lesson = parse(text)
            except ls.InputError:
                continue
            assert parse(to_text(lesson)) == lesson


@pytest.mark.parametrize(
    ("check", "said", "key"),
    [
        ("test_accuracy > 0", "needs test data", "test_share"),
        ("quantization_error < 1", "has no quantization_error", "model"),
        ("hidden_units < 3", "has no hidden_units", "model"),
        ("crossings = 0", "has no crossings", "model"),
        ("weights near [1, 2]", "have 3 numbers, not 2", "data"),
        ("learning_rate = 0.25", "learning_rate is locked", "learning_rate"),
        ("model = mlp", "model is locked", "model"),
    ],
)
def test_a_goal_that_cannot_be_met_is_refused_unless_a_control_opens_the_way(check, said, key):
    start = '[start]\nmodel = "perceptron"\ndata = "and"\nsettings = { learning_rate = 0.5 }\nopen = ["seed"]'
    text = f'+++\ntitle = "T"\n{start}\n[[goal]]\ntext = "Do."\ncheck = "{check}"\n+++'
    with pytest.raises(ls.InputError, match=f"In goal 1, check 1: .*{said}"):
        parse(text)
    assert parse(text.replace('"seed"', f'"{key}"')).goals[0].check == (check,)


def test_a_formula_may_span_lines():
    hint = "$$\nu = 1\n$$ and $x$\nor $y$"
    assert lessons.Goal(text="Do.", hint=hint, check="steps > 0").hint == hint


def test_bad_links():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 50_000_000)).decode()
    for link, said in [(lessons.to_link(parse(KEPT))[:-9], "cut short"), ("é", "damaged"), (bomb, "too much")]:
        with pytest.raises(ls.InputError, match=said):
            lessons.from_link(link)


def test_the_manual_is_complete_and_its_example_can_be_solved():
    page = (DOCS / "lessons.md").read_text(encoding="utf-8")
    assert [name for name in (*MEASUREMENTS, *lessons.CONTROLS, *lessons.built_in()) if f"`{name}`" not in page] == []
    assert set(DIAGNOSES) == set(re.findall(r"^\| `([a-z-]+)` \|", (DOCS / "diagnoses.md").read_text("utf-8"), re.M))
    lesson = parse(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    assert lesson.check(0, lesson.stages[0].start(hidden=[3]).advance().moment()).met


# Goals


@pytest.mark.parametrize(
    ("check", "met", "progress"),
    [
        ("train_accuracy = 1", False, "3 of 4 right"),
        ("Train_Accuracy≥75%", True, "3 of 4 right"),
        ("train_accuracy > 0.75", False, "3 of 4 right, 75 % (wanted: above 75 %)"),
        ("train_accuracy near 77 % within 2 %", True, "3 of 4 right"),
        ("train_accuracy near 78 % within 2 %", False, "3 of 4 right, 75 % (wanted: about 78 %)"),
        ("test_accuracy > 0", False, "no test accuracy yet"),
        ("train_error < 0,1", False, "training error 0.125 (wanted: below 0.1)"),
        ("weights near (−0.5, 1, 1.2) within 0.25", True, "3 of 3 weights right"),
        ("weights near [-0.5, 1, 1.2]", False, "2 of 3 weights right"),
        ("weights near [1]", False, "the weights have 3 numbers (wanted: 1)"),
        ("pocket != true", True, "Pocket off"),
        ("diagnoses has not-separable", False, "no diagnosis “not-separable”"),
    ],
)
def test_conditions(check, met, progress):
    stage = lessons.built_in()["xor"].stages[0]
    run = stage.start()
    run.set_weights([[[-0.5, 1, 1]]])  # OR
    assert Condition.read(check, stage).check(Work(run.moment())) == (met, progress)


def test_crossings_and_bounds_are_counted():
    chain = ls.Run(ls.SOM(rows=1, columns=4), ls.dataset("square"), weights=[[0, 0], [1, 1], [1, 0], [0, 1]])
    assert MEASUREMENTS["crossings"].read(Work(chain.moment())) == 1
    run = ls.Run(ls.SimpleGA(population=4), ls.objective("himmelblau"))
    run.set_population([[6, 0], [3, 2], [5.9, 5.9], [3, 2.01]])
    assert [MEASUREMENTS[name].read(Work(run.moment())) for name in ("on_bounds", "optima_held")] == [0.25, 1]


def test_a_goal_is_not_met_on_other_data_by_another_model_or_by_another_experiment():
    lesson = lessons.built_in()["perceptron"]
    assert lesson.check(1, ls.Run(ls.Perceptron(), ls.dataset("and"), seed=1).advance().moment()).met
    for learner, data in [(ls.Perceptron(), "or"), (ls.MLP(), "and")]:
        run = ls.Run(learner, ls.dataset(data), seed=1).advance()
        assert run.metrics["train_accuracy"] == 1
        assert not lesson.check(1, run.moment()).met
    lesson = lessons.built_in()["overfitting"]
    elsewhere = ls.validate(lesson.start().learner, ls.dataset("sine"), vary={"units": [2, 3, 4, 5]}, seed=1)
    assert not lesson.check(2, lesson.start().moment(), [elsewhere]).met


# Making one


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("generated", [None, ("moons", Recipe(size=29)), ("moons", Recipe(size=30))])
def test_a_lesson_from_a_run_repeats_that_run(name, generated):
    run = small_run(name).advance(steps=150)
    checks = lessons.suggested_checks(run.moment())
    lesson = from_run(run, title="Mine", goals=[{"text": "As I did.", "check": checks}], generated=generated, open=[])
    again = lesson.start().advance(steps=150)
    assert again.metrics == run.metrics
    assert lesson.check(0, again.moment()).met
    assert (lesson.stages[0].data == "moons") == (
        generated == ("moons", Recipe(size=29)) and hasattr(run.problem, "test")
    )
    mark = Marker(lesson).mark(run)
    assert (mark.met, mark.notes) == (1, [])


def test_a_lesson_keeps_typed_starts_and_awkward_text():
    names = np.array(['=a "b"', "c\\d, e", "+++"] * 2)
    run = ls.Run(ls.Perceptron(), ls.Dataset(np.arange(12.0).reshape(6, 2), names), seed=1, weights=[np.eye(3)])
    words = 'He said """\n+++\n$\\beta$'
    lesson = from_run(run.advance(epochs=2), title="T", goals=[GOAL[0] | {"hint": words}], explanation=words)
    assert (lesson.explanation, lesson.goals[0].hint) == (words, words)
    assert (lesson.start().weights[0] == np.eye(3)).all()
    assert lesson.start().advance(epochs=2).metrics == run.metrics
    assert set(lesson.stages[0].subject.classes) == set(names)

    run = ls.Run(ls.SimpleGA(population=2, genome="binary", bits=5), ls.objective("x^2", bounds=(0, 31)), seed=1)
    run.set_population(["01101", "11000"])
    assert from_run(run, title="T", goals=GOAL).start().population.tolist() == [[13], [24]]
    with pytest.raises(ls.InputError, match="built-in one or a formula"):
        from_run(ls.Run(ls.SimpleGA(), ls.objective(sum, bounds=(0, 1))), title="T", goals=GOAL)


# Strangers' text


def test_markdown_and_formulas():
    html = as_html(
        r"**Costs** $5 or $6, \$x\$, `$y$`, $a_1 * b_2 * c < d$ and $$\frac{1}{2}$$ [see](https://example.org)"
    )
    tree = fromstring(html)
    assert ["".join(own.itertext()) for own in tree.iter("math")] == ["a1*b2*c<d", "12"]
    assert "$5 or $6, $x$, <code>$y$</code>" in html
    assert (tree.find("strong").text, tree.find("a").get("href")) == ("Costs", "https://example.org")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "![a](data:image/png;base64,AAAA) [a](javascript:alert(1)) [a](/x) [a](//x) <file:///x> [a][b]\n\n[b]: data:x",
        r"$\href{javascript:alert(1)}{x}$ $\style{position:fixed}{x}$ $\class{side}{x}$",
        r"$\text{<img src=x onerror=alert(1)>}$ $\text{&lt;script&gt;}$ $\unicode{3C}script$",
        r'$\color{red" onclick="x}{y}$ $\hspace{99999em}$ $\mathbf{</math><script>}$ $\fbox{x}$',
        r"$\def\a{\a\a}\a$ $\newcommand{\b}{\b\b}\b$ $\frac{$ $\left($ $x^$",
        "$" + "{" * 490 + "x" + "}" * 490 + "$",
        '```x" onclick="y\ncode\n```',
    ],
    ids=range(8),
)
def test_nothing_active_gets_through(text):
    for html in (as_html(text), as_inline_html(text)):
        for element in fromstring(f"<p>{html}</p>").iter():
            assert element.tag in ("p", "code", "pre") or re.fullmatch("m[a-z]+", element.tag)
            assert not {"href", "src", "style", "onclick", "id"} & element.attrib.keys()
            assert element.tag == "code" or "class" not in element.attrib
            assert "9999" not in element.get("width", "")


def test_a_number_keeps_its_per_cent_sign_on_its_line():
    assert as_inline_html("90 % of <b>, `5 % 2`") == "90\N{NO-BREAK SPACE}% of &lt;b&gt;, <code>5 % 2</code>"
