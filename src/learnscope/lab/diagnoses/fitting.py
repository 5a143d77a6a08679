"""Faults that show in the curves of a network with targets."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from learnscope.core.capabilities import HasCuts, HasErrorSurface, HasPrototypes
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.data.separability import is_surely_inseparable
from learnscope.lab.diagnoses.diagnosis import Diagnosis, percent
from learnscope.lab.diagnoses.evidence import PATIENCE, SETTLING, guessing_error, history

SWINGS = 32  # the points of the curve in which oscillation is looked for
SMOOTHING = 5
FEWEST_TEST_ROWS = 20


def not_separable(moment: Moment) -> Diagnosis | None:
    learner, problem = moment.learner, moment.problem
    _, accuracies = history(moment, "train_accuracy")
    if len(accuracies) <= SETTLING or accuracies[-SETTLING:].max() == 1:
        return None
    if not isinstance(learner, HasCuts) or len(learner.shapes(problem)) > 1 or not is_surely_inseparable(problem):
        return None
    line = "straight line" if len(problem.input_names) == 2 else "linear boundary"
    separates = f"{line} separates" if problem.outputs == 1 else "linear boundaries separate"
    advice = "Add a hidden layer under Hidden layers"
    if not hasattr(learner, "hidden"):
        advice = "Use a Multilayer network, which can bend its boundary"
    if not getattr(learner, "pocket", True):
        advice += ", or turn on Pocket to keep the best weights found"
    return Diagnosis(
        "not-separable",
        "Not separable",
        f"No {separates} the training classes, so one layer never gets them all right; "
        f"its best so far is {percent(accuracies.max())}.",
        f"{advice}.",
    )


def oscillation(moment: Moment) -> Diagnosis | None:
    """The error jumps both ways, by much, and gets nowhere."""
    learner = moment.learner
    epochs, errors = history(moment, "train_error")
    if len(errors) < 2 * PATIENCE or not isinstance(learner, HasErrorSurface) or _has_step_outputs(moment):
        return None
    errors, guessing = errors[-SWINGS:], guessing_error(moment.problem)
    changes = np.diff(errors)
    large = np.abs(changes) > np.maximum(0.15 * np.minimum(errors[1:], errors[:-1]), 0.05 * guessing)
    rises, falls = (large & (changes > 0)).sum(), (large & (changes < 0)).sum()
    earlier, later = np.median(errors.reshape(2, -1), axis=1)
    is_learning = later < min(0.7 * earlier, guessing)
    if min(rises, falls) < 6 or not large[-4:].any() or errors.max() < 2 * errors.min() or is_learning:
        return None
    advice = f"Lower the Learning rate to about {show(learner.current_rates(moment.state)['Learning rate'] / 10, 1)}"
    if getattr(learner, "rate_growth", 0):
        advice += ", and set Rate growth to 0"
    elif getattr(learner, "momentum", 0) > 0.9:
        advice += ", or the Momentum to 0.9"
    return Diagnosis(
        "oscillation",
        "Oscillation",
        f"Since epoch {epochs[-SWINGS]:,.0f} the training error has jumped up and down between "
        f"{show(errors.min(), 3)} and {show(errors.max(), 3)} without settling.",
        f"{advice}.",
    )


def _has_step_outputs(moment: Moment) -> bool:
    """Their error is a count of mistakes, which jumps by chance at any learning rate."""
    output = getattr(moment.learner, "output_activation", None) or getattr(moment.learner, "activation", None)
    return output in ("step", "sign")


def overfitting(moment: Moment) -> Diagnosis | None:
    (epochs, test), (_, train) = history(moment, "test_error"), history(moment, "train_error")
    if not len(test) or len(moment.problem.test) < FEWEST_TEST_ROWS:
        return None
    train, guessing = train[-len(test) :], guessing_error(moment.problem)
    if test[-1] < 1.5 * train[-1]:
        return None
    now = f"{show(test[-1], 3)}, while the training error"
    if len(test) >= PATIENCE and not _has_step_outputs(moment):
        # Medians of a few points, so that one lucky epoch is not taken for the best.
        smooth_test, smooth_train = np.median(sliding_window_view([test, train], SMOOTHING, axis=1), axis=2)
        best = int(smooth_test.argmin())
        rise = test[-SMOOTHING:].min() - smooth_test[best]
        at = best + int(test[best : best + SMOOTHING].argmin())
        has_fallen = smooth_train[-1] < 0.8 * smooth_train[best] and train[-1] < train[at]
        if has_fallen and rise > max(0.25 * smooth_test[best], 0.1 * guessing):
            return Diagnosis(
                "overfitting",
                "Overfitting",
                f"Since epoch {epochs[at]:,.0f} the test error has risen from {show(test[at], 3)} to {now} "
                f"fell from {show(train[at], 3)} to {show(train[-1], 3)}.",
                f"Rewind to epoch {epochs[at]:,.0f} and stop there, or restart with {_restraint(moment)}.",
            )
    if train[-1] < 0.25 * guessing and test[-SMOOTHING:].min() > guessing:
        return Diagnosis(
            "overfitting",
            "Overfitting",
            f"The test error is {now} is only {show(train[-1], 3)}: on new samples, the mean would be a better guess.",
            f"Restart with {_restraint(moment)}.",
        )
    return None


def _restraint(moment: Moment) -> str:
    if isinstance(moment.learner, HasPrototypes):
        return "fewer Units or more samples"
    penalty = getattr(moment.learner, "l2", None)
    return "more samples" if penalty is None else f"an L2 penalty of {show(max(0.003, 3 * penalty), 1)} or more samples"
