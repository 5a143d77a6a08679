import sys
from importlib import import_module

SUITES = (
    "perceptron",
    "backpropagation",
    "maps",
    "evolution",
    "lab",
    "classroom",
    "history",
    "sweeps",
    "marking",
    "views",
    "reading",
    "startup",
    "features",
    "endurance",
)

print("| Work | learnscope | Peer | Ratio | Target |\n|---|---|---|---|---|")
for suite in sys.argv[1:] or SUITES:
    for row in import_module(f"benchmarks.{suite}").rows():
        print("|", " | ".join(row), "|", flush=True)
