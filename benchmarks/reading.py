"""Files of 100,000 rows: 19 columns of numbers with four decimals, and one of class names."""

from functools import partial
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
    declared = "".join(f"@attribute {name} real\n" for name in table.columns[:-1])
    arff = f"@relation trees\n{declared}@attribute class {{ash,elm,oak}}\n@data\n"
    commas = {"sep": ";", "decimal": ","}
    forms = [
        (f"CSV, {ROWS:,} rows of {COLUMNS} columns", table.to_csv(index=False), {}, 0.5),
        ("it with decimal commas", table.to_csv(index=False, **commas), commas, None),
        ("it with 2 % of the cells empty", table.mask(rng.random(table.shape) < 0.02).to_csv(index=False), {}, None),
        ("it as ARFF", arff + table.to_csv(index=False, header=False), {"skiprows": COLUMNS + 2, "header": None}, None),
    ]
    with TemporaryDirectory() as folder:
        for form, text, options, target in forms:
            (path := Path(folder) / "table").write_text(text, newline="")
            own, peer = partial(count, ls.read_data, path), partial(count, pd.read_csv, path, **options)
            yield compared(f"Reading {form}", "rows/s", own, "pandas", peer, target)


def count(read, path, **options):
    return len(read(path, **options))
