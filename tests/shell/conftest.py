import shlex
import signal
import sys

import pytest

from learnscope.cli.main import main


@pytest.fixture
def shell(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees.csv").write_text(
        "kind;height;girth\n" + "".join(f"{'ab'[i % 2]};{i % 2 * 9 + i % 5};{i},5\n" for i in range(40))
    )

    def shell(command):
        monkeypatch.setattr(sys, "argv", ["learnscope", *shlex.split(command)])
        with pytest.raises(SystemExit) as ending:
            main()
        return (ending.value.code, *capsys.readouterr())

    handler = signal.getsignal(signal.SIGINT)
    yield shell
    signal.signal(signal.SIGINT, handler)
