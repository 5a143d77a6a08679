from pathlib import Path

import pytest

import learnscope as ls


def test_the_shell_writes_what_python_does(shell):
    assert shell("train mlp --data trees.csv --target kind --epochs 3 --seed 1 --save run --figure own.svg")[0] == 0
    assert shell("export run usual.svg") == (0, "", "")
    assert Path("own.svg").read_bytes() == Path("usual.svg").read_bytes()
    assert shell("export run a.svg --view hidden-lines curve --hide grid --axes girth 1 --window -1 50 -2 9")[0] == 0
    ls.load("run").export("b.svg", ["hidden lines", "curve"], hide="grid", axes=(2, 1), window=(-1, 50, -2, 9))
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes() != Path("usual.svg").read_bytes()
    assert shell("export run a.html --frames 3")[0] == 0
    assert "<script" in Path("a.html").read_text(encoding="utf-8")


def test_evolve_and_resume_draw_figures(shell):
    assert shell("evolve simple --objective himmelblau --generations 2 --save run --figure a.svg")[0] == 0
    assert shell("resume run --generations 3 --figure b.svg")[0] == 0
    assert "generation 2<" in Path("a.svg").read_text(encoding="utf-8")
    assert "generation 5<" in Path("b.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("figure", ["a.bmp", "nowhere/a.png"])
def test_a_bad_name_is_refused_before_the_training(shell, figure):
    code, out, err = shell(f"train mlp --data moons --figure {figure}")
    assert (code, out) == (2, "")
    assert figure in err
