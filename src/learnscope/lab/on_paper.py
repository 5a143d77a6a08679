"""What "By hand" sets aside, so that a run matches a calculation on paper."""

AS_ON_PAPER = {"test_share": 0.0, "scaling": "none", "scaling_range": (0.0, 1.0), "shuffle": False}
PLAIN_SETTINGS = {"momentum": 0.0, "elitism": 0, "conscience": "none", "decay": "none"}  # until set again
