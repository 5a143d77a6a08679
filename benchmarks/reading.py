"""A CSV file of 100,000 rows: 19 columns of numbers with four decimals, and one of class names."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import learnscope as ls
from benchmarks.timing import compared

ROWS, COLUMNS = 100_000, 20


def rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(ROWS, COLUMNS - 1)).round(4)).add_prefix("x")
    table["kind"] = rng.choice(["ash", "elm", "oak"], ROWS)
    with TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "table.csv", index=False)
        own, peer = (lambda: len(ls.read_data(path))), (lambda: len(pd.read_csv(path)))
        yield compared(f"Reading CSV, {ROWS:,} rows of {COLUMNS} columns", "rows/s", own, "pandas", peer, 0.5)
