import json
import socket

import pytest

import learnscope as ls
from learnscope.lab.learners import LEARNERS, NETWORKS, SCHEMES


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_train_gives_what_python_gives(shell):
    code, out, err = shell(
        "train mlp --data trees.csv --target kind --hidden 4 3 --learning-rate 0.05 --epochs 20 "
        "--test-share 0.25 --no-shuffle --seed 7 --json"
    )
    learner = ls.MLP(hidden=(4, 3), learning_rate=0.05, epochs=20)
    run = ls.Run(learner, ls.read_data("trees.csv", target=1), seed=7, test_share=0.25, shuffle=False).advance()
    assert (code, strict(out)) == (0, {"status": "finished", "seed": 7, "epoch": 20, "metrics": run.metrics})
    assert "40 rows, 2 inputs, 2 classes" in err
    assert "scaled" in err


def test_train_prints_a_table_and_reports_the_drawn_seed(shell):
    code, out, err = shell("train perceptron --data trees.csv --target 1 --test trees.csv")
    rows = dict(line.rsplit(maxsplit=1) for line in out.splitlines())
    assert (code, rows["status"], rows["test accuracy"]) == (0, "converged", "1")
    assert "are linearly separable" in err
    assert shell(f"train perceptron --data trees.csv --target 1 --test trees.csv --seed {rows['seed']}")[1] == out


def test_evolve_gives_what_python_gives(shell):
    code, out, _ = shell(
        "evolve simple --objective -x^2-y --bounds -5 5 --bounds -1 1 --maximize "
        "--population 10 --generations 30 --seed 2 --json"
    )
    goal = ls.objective("-x^2-y", bounds=[(-5, 5), (-1, 1)], maximize=True)
    run = ls.Run(ls.SimpleGA(population=10, generations=30), goal, seed=2).advance()
    assert code == 0
    assert strict(out) == {
        "status": "finished", "seed": 2, "generation": 30, "evaluations": 310, "metrics": run.metrics,
        "best": {"point": run.best.point.tolist(), "value": run.best.value}, "population": run.population.tolist(),
    }  # fmt: skip


@pytest.mark.parametrize("name", SCHEMES)
def test_every_scheme_evolves(shell, name):
    found = strict(
        shell(f"evolve {name} --objective camel --genome binary --gray --evaluations 999 --seed 1 --json")[1]
    )
    run = ls.Run(SCHEMES[name](genome="binary", gray=True, evaluations=999), ls.objective("camel"), seed=1).advance()
    assert (found["population"], found["optima_held"]) == (run.population.tolist(), run.optima_held)


def test_a_networks_weights_evolve(shell):
    found = strict(shell("evolve simple --objective network --data xor --hidden 2 --score accuracy --seed 1 --json")[1])
    assert (len(found["best"]["point"]), found["best"]["value"]) == (9, 1)


def test_networks_built_by_hand(shell):
    typed = strict(shell("train perceptron --data and --weights [[[-1.5,1,1]]] --show-weights --json")[1])
    assert (typed["epoch"], typed["weights"]) == (1, [[[-1.5, 1, 1]]])
    drawn = strict(shell("train mlp --data and --region '0.5,0.5 2,0.5 0.5,2' --epochs 0 --json")[1])
    assert drawn["metrics"]["train_accuracy"] == 1


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_trains(shell, name):
    code, out, _ = shell(f"train {name} --data trees.csv --target kind --seed 1 --json")
    run = ls.Run(NETWORKS[name](), ls.read_data("trees.csv", target=1), seed=1).advance()
    assert (code, strict(out)["metrics"]) == (0, run.metrics)


def test_data_tells_what_was_understood(shell):
    found = strict(shell("data trees.csv --target kind --ignore 3 --json")[1])
    assert found == {
        "rows": 40,
        "inputs": ["height"],
        "targets": ["kind"],
        "classes": ["a", "b"],
        "missing": 0,
        "notes": [],
    }


@pytest.mark.parametrize(
    "command",
    [
        "train mlp --epochs 1",
        "validate mlp --epochs 1 --folds 2 --jobs 1",
        "sweep mlp --epochs 1 --seeds 1 --jobs 1",
        "evolve simple --objective network --generations 1",
    ],
)
def test_every_command_takes_the_data_flags_for_built_in_data_too(shell, command):
    code, _, err = shell(f"{command} --data iris --target class --ignore 1 --ignore 2 --classes setosa virginica")
    assert (code, err.splitlines()[0]) == (0, "iris: 100 rows, 2 inputs, 2 classes.")


@pytest.mark.parametrize("name", ["moons", "xor", "sine", "step", "square", "iris"])
def test_built_in_data_keep_all_that_no_flag_changes(shell, name):
    whole = ls.dataset(name)
    flag = f"--task {whole.task}" if whole.task else "--target none"
    assert shell(f"train som --data {name} {flag} --epochs 0 --save run")[0] == 0
    problem = ls.load("run").problem
    assert problem.train.inputs.tolist() == whole.inputs.tolist()
    assert (problem.train.classes, problem.options.scaling) == (whole.classes, whole.default_scaling)


def test_a_map_reports_the_inputs_that_it_takes(shell):
    assert "40 rows, 2 inputs, no target" in shell("train som --data trees.csv --ignore kind --epochs 0")[2]


def test_a_diverged_run_exits_with_1(shell):
    code, out, err = shell("train mlp --data trees.csv --hidden none --learning-rate 1 --scaling none --json")
    assert (code, strict(out)["status"]) == (1, "diverged")
    assert "smaller learning rate" in err


@pytest.mark.parametrize("name", LEARNERS)
def test_every_setting_is_a_flag(shell, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "200")
    code, out, _ = shell(f"{'evolve' if name in SCHEMES else 'train'} {name} --help")
    assert code == 0
    assert [field for field in LEARNERS[name].model_fields if "--" + field.replace("_", "-") not in out] == []


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("trian mlp", "trian"),
        ("train", "perceptron, mlp"),
        ("train mpl --data xor", "did you mean 'mlp'"),
        ("train mlp", "--data"),
        ("train mlp --data absent.csv", "no such file"),
        ("train mlp --data mons", "did you mean 'moons'"),
        ("train mlp --data xor --learnig-rate 1", "--learnig-rate"),
        ("train mlp --data xor --learning-rate nan", "finite number"),
        ("train mlp --data xor --learning-rate -1", "at least 0"),
        ("train mlp --data xor --target 4", "from 1 to 3"),
        ("train mlp --data trees.csv --target hight", "did you mean 'height'"),
        ("train mlp --data trees.csv --test trees.csv --test-share 0.2", "not both"),
        ("train mlp --data xor --hidden", "--hidden"),
        ("train mlp --data xor --noise 3", "has no noise to set"),
        ("train rbf --data xor --region '0,0 1,0 0,1'", "Only a multilayer"),
        ("train lvq --data sine", "needs classes"),
        ("evolve simple --objective 2x --bounds 0 1", "2*x"),
        ("evolve simple --objective x", "needs bounds"),
        ("evolve simple --objective himmelblau --maximize --minimize", "not both"),
        ("evolve simple --objective himmelblau --classes a", "apply to --objective network"),
        ("absent.csv --no-browser", "no such file"),
        ("--classroom --tabs 0 --no-browser", "--tabs"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(shell, command, cause):
    code, out, err = shell(command)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


def test_a_taken_port_is_a_message(shell):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = shell(f"--port {taken.getsockname()[1]} --no-browser")
    assert code == 2
    assert "choose another" in err


@pytest.mark.parametrize(
    ("command", "idle"),
    [
        ("evolve simple --objective camel --generations 1 --bits 8 --tournament-size 3", ["--bits"]),
        ("evolve simple --objective camel --generations 1 --bits 8 --genome binary", []),
        ("evolve simple --objective camel --generations 1 --mutation-size 0.1", []),
        ("train mlp --data xor --epochs 1 --split-seed 3 --momentum 0.5", ["--split-seed"]),
        ("train lvq --data moons --epochs 2 --window 0.2", ["--window"]),
        ("sweep simple --objective camel --generations 1 --seeds 1 --jobs 1 --bits 8", ["--bits"]),
        ("sweep simple --objective camel --generations 1 --seeds 1 --jobs 1 --bits 8 --vary genome=real,binary", []),
    ],
)
def test_a_flag_without_effect_gets_a_note(shell, command, idle):
    code, _, err = shell(command)
    assert (code, [line.split()[0] for line in err.splitlines() if "has no effect" in line]) == (0, idle)
