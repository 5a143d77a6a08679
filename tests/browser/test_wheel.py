import os
import subprocess
import sys
from pathlib import Path

from driving import Lab, serving


def test_the_wheel_holds_all_that_the_lab_needs(context, tmp_path):
    def python(*arguments, **options):
        return subprocess.check_output([sys.executable, *map(str, arguments)], text=True, **options)

    python("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=Path(__file__).parents[2])
    python("-m", "zipfile", "--extract", next(tmp_path.glob("*.whl")), tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert str(tmp_path) in python("-c", "import learnscope; print(learnscope.__file__)", env=environment, cwd=tmp_path)
    with serving(env=environment) as address:
        lab = Lab(context, address)
        lab.press("Play")
        lab.until(lambda: lab.readout("Epoch") > 2)
        assert lab.problems == []
