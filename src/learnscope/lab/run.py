"""One `Run` drives every learner, for the lab, the shell and Python alike."""

import os
import secrets
import warnings
from typing import Any, Self

import numpy as np

from learnscope.core.arrays import Array, Floats, finite_array
from learnscope.core.capabilities import (
    Best,
    Competes,
    HasCenters,
    HasPhases,
    HasPopulation,
    HasWeights,
    Members,
    Predicts,
    TakesChoices,
    TakesLabels,
    TakesSamples,
)
from learnscope.core.clock import CONVERGED, STALLED, curve_row
from learnscope.core.errors import InputError, checked_count, checked_index, quoted
from learnscope.core.explanation import Explanation
from learnscope.core.learner import Learner, Moment, copy_state, metrics_of
from learnscope.data.dataset import Dataset
from learnscope.data.matching import matched_inputs
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.diagnoses import Diagnosis, diagnose
from learnscope.lab.driver import SLICE_SECONDS
from learnscope.lab.traveler import Traveler, finished


def draw_seed() -> int:
    return secrets.randbelow(1_000_000)


class Run(Traveler):
    """A learner at work on a data set or an objective.

    A run is a pure function of its settings, its subject, its seed and the edits made on the way.
    Networks take start `weights`, and the options
    `test_share` or `test`, `scaling`, `scaling_range`, `shuffle` and `split_seed`.
    """

    def __init__(self, learner: Learner, subject: Any, *, seed: int | None = None, weights: Any = None, **options: Any):
        if not isinstance(learner, Learner):
            raise InputError(f"A run needs a learner such as MLP(), not {quoted(learner)}.")
        seed = draw_seed() if seed is None else checked_count("seed", seed)
        self._begin(seed, *learner.pose(subject, seed, **options))
        if weights is not None:
            self.set_weights(weights)

    def __repr__(self) -> str:
        return f"<Run of {self.learner.name}, seed {self.seed}: {self.learner.round_name} {self.epoch}, {self.status}>"

    # Where it stands

    @property
    def generation(self) -> int:
        return self.epoch

    @property
    def status(self) -> str:
        if self.divergence:
            return "diverged"
        if self._clock.verdict == CONVERGED:
            return "converged"
        return "running" if self.steps_left > 0 and not self.has_stalled else "finished"

    @property
    def has_stalled(self) -> bool:
        return bool(self._clock.verdict == STALLED)

    @property
    def steps_left(self) -> int:
        """To the planned end."""
        return max(0, self.learner.steps_left(self._state, self.problem))

    @property
    def steps_left_in_round(self) -> int:
        return self._steps_to(self.epoch + 1)

    @property
    def is_between_phases(self) -> bool:
        return isinstance(self.learner, HasPhases) and self.learner.phases(self._state).present == 1

    @property
    def metrics(self) -> dict[str, float]:
        return metrics_of(self.learner, self._state, self.problem)

    @property
    def curve(self) -> dict[str, Floats]:
        """The metrics as they were measured on the way, under the number of each epoch or generation."""
        names = (self.learner.round_name, *self.learner.metric_names)
        columns = zip(names, self._curve_so_far().T, strict=True)
        return {name: column for name, column in columns if np.isfinite(column).any()}

    @property
    def diagnoses(self) -> list[Diagnosis]:
        """What is measured to be wrong with the run as it stands, each with what to try."""
        return diagnose(self.moment())

    def moment(self) -> Moment:
        former = tuple(self.timeline.former_settings(self._edits_done))
        return Moment(self.learner, self.problem, copy_state(self._state), self._curve_so_far(), self.status, former)

    # Going on

    def advance(self, *, epochs: int | None = None, generations: int | None = None, steps: int | None = None) -> Self:
        """Go to the planned end or a stop rule; or exactly so much further, unless the run diverges."""
        amount = self._one_amount(epochs=epochs, generations=generations, steps=steps)
        if amount is None:
            while self.status == "running":
                self.play(SLICE_SECONDS, self.steps_left)
        elif steps is not None:
            end = self.steps + amount
            self._go(lambda: end - self.steps)
        else:
            end, cursor = self.epoch + amount, int(self._clock.cursor)
            self._go(lambda: self._steps_to(end) + cursor)
        return self

    # Edits

    def change(self, **settings: Any) -> None:
        """Change settings in mid-run. Those that shape the learner need a new run."""
        learner = self.learner.changed(**settings).completed(self.problem)
        if fixed := self.learner.fixed_differences(learner):
            raise InputError(f"{fixed[0]} cannot change in the middle of a run; start a new one.")
        if settings:
            self._require_same_shapes(learner, self.problem, f"Changing {' and '.join(settings)}")
            self._edit("settings", {name: getattr(learner, name) for name in settings})

    def set_weights(self, weights: Any) -> None:
        """Take weights in the shape of `weights`, and clear the momentum."""
        self._edit("weights", self._able(HasWeights, "weights").check_weights(self.problem, weights))

    def set_data(self, data: Dataset, test: Dataset | None = None) -> None:
        """Go on with other samples of the same shape. The scaling stays, and the epoch under way is given up."""
        self._able(TakesSamples, "data")
        problem = self.problem.with_samples(data, test, self.seed)
        self.learner.completed(problem).check_problem(problem)
        self._require_same_shapes(self.learner, problem, "Taking these samples")
        self._edit("data", problem)

    def move_center(self, unit: int, point: Any) -> None:
        """Put an RBF network's centre, counted from 0, at a point in the data's own units. The widths follow."""
        centers = self._able(HasCenters, "centres").prototypes(self._state, self.problem).points
        unit = checked_index("unit", unit, len(centers))
        self._edit(
            "center", (unit, self.problem.input_scaler.scaled(finite_array(point, "The point", centers.shape[1:])))
        )

    def set_labels(self, classes: Any) -> None:
        """Give LVQ's units these classes, by name, in place of those that they win most often."""
        network = self._able(TakesLabels, "units with classes")
        self._edit("labels", network.check_labels(self._state, self.problem, classes))

    def set_population(self, points: Any) -> None:
        population = self._able(HasPopulation, "population")
        self._edit("individuals", population.check_individuals(self._state, self.problem, points, whole=True))

    def place(self, point: Any) -> None:
        """Put an individual at a point, in place of the worst."""
        population = self._able(HasPopulation, "population")
        self._edit("individuals", population.check_individuals(self._state, self.problem, point, whole=False))

    def mate(self, parents: Any = None, cuts: Any = None, mutated: Any = None) -> Explanation:
        """Take one step with your own choices in place of its random draws. What is not given is still drawn.

        `parents` are two rows of `population`, `cuts` the number of genes before each cut, and `mutated`
        each child's genes. Rows and genes count from 0. With `cuts=[]` or `mutated=[]` there is none.
        """
        self.choose(parents, cuts, mutated)
        return self.step()

    def choose(self, parents: Any = None, cuts: Any = None, mutated: Any = None) -> None:
        """The same without taking the step yet."""
        choices = {"parents": parents, "cuts": cuts, "mutated": mutated}
        self._edit("choices", self._able(TakesChoices, "matings").check_choices(self._state, self.problem, choices))

    # History

    def rewind(self, *, epoch: int | None = None, generation: int | None = None, step: int | None = None) -> Self:
        """Return to a moment of the run. Going on replays later edits; a new edit makes a ghost of that future."""
        amount = self._one_amount(epoch=epoch, generation=generation, step=step)
        if amount is None:
            raise InputError(f"Say which {self.learner.round_name} or step to rewind to.")
        unit, last = self.learner.round_name, self.timeline.last_round
        if step is not None:
            unit, last = "step", self.timeline.last_step
        if amount > last:
            raise InputError(f"The run has only come as far as {unit} {last:,}.")
        earliest = self.timeline.checkpoints[0].clock
        if amount < (earliest.step if step is not None else earliest.rounds + (earliest.cursor > 0)):
            raise InputError(f"This run was saved without its history before step {earliest.step:,}.")
        if excuse := finished(self.travel(Chronicle.of(self.timeline).step_at(amount) if step is None else amount)):
            warnings.warn(excuse, stacklevel=2)
        return self

    @property
    def best_epoch(self) -> int | None:
        """The first epoch on the whole curve, later ones included, with the lowest test error."""
        return Chronicle.of(self.timeline).best_round

    def last_steps(self, count: int = 1) -> list[Explanation]:
        """The explanations of the steps that led here, the oldest first."""
        return finished(self.retrace(checked_count("count", count)))

    @property
    def ghosts(self) -> list[Self]:
        """The futures that were left by going back and editing, each as a run of its own at its furthest moment."""
        return [self.branch().return_to(number) for number in range(len(self._ghosts))]

    def return_to(self, ghost: int) -> Self:
        """Go to the end of one of `ghosts`. The present future takes its place among them."""
        if not self._ghosts:
            raise InputError("The run has no ghost; going back and editing leaves one.")
        self.swap_with_ghost(checked_index("ghost", ghost, len(self._ghosts)))
        return self.rewind(step=self.timeline.last_step)

    def restarted(self) -> Self:
        """A run that stands at this one's start, with the present settings and samples."""
        twin = self.branch()
        if self.timeline.checkpoints[0].clock.step:  # it was saved without its history
            twin._begin(self.seed, self.learner, self.problem)
        if twin.rewind(step=0).problem is not self.problem:
            twin._edit("data", self.problem)
        twin._edit("settings", {name: value for name, value in self.learner if value != getattr(twin.learner, name)})
        twin._ghosts = ()
        return twin

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the run, with its data and history, to a file that `ls.load` opens."""
        from learnscope.lab.storage import save

        save(self, path)

    @property
    def has_history(self) -> bool:
        """Whether it has ever learned, in this future or another."""
        return bool(self.timeline.last_step or self._ghosts)

    @property
    def is_untouched(self) -> bool:
        """Whether nothing has been learned or set by hand."""
        return not self.has_history and all(edit.kind in ("settings", "data") for edit in self.timeline.edits)

    # What networks and populations can tell

    @property
    def weights(self) -> Any:
        """A copy, in the scaled space. The manual gives each network's form."""
        network = self._able(HasWeights, "weights")
        return network.public_weights(network.get_weights(self._state))

    def predict(self, inputs: Any) -> Array:
        """Class names or values, in the data's own units. Kohonen networks and maps name the winning unit, from 0."""
        if isinstance(self.learner, Competes) and not isinstance(self.learner, Predicts):
            return self.learner.winners(self._state, self.problem, matched_inputs(inputs, self.problem.train))
        network, train = self._able(Predicts, "predictions"), self.problem.train
        response = network.respond(self._state, self.problem, matched_inputs(inputs, train)).checked()
        return np.asarray(train.as_targets(response.labels, response.outputs))

    @property
    def population(self) -> Floats:
        return self._able(HasPopulation, "population").get_population(self._state)[0]

    @property
    def best(self) -> Best:
        """The best point ever evaluated, and its value."""
        return self._able(HasPopulation, "population").get_best(self._state)

    @property
    def members(self) -> Members:
        """The individuals' points, values, fitness, chances of selection, demes and bits."""
        return self._able(HasPopulation, "population").members(self._state, self.problem)

    @property
    def optima_held(self) -> int:
        """How many of the objective's known optima have an individual within 1 % of each range."""
        points = self.population
        return int(np.count_nonzero(self.problem.holders(points)))

    @property
    def evaluations(self) -> int:
        return self._able(HasPopulation, "population").get_counts(self._state)["evaluations"]

    def _require_same_shapes(self, learner: Learner, problem: Any, edit: str) -> None:
        """An outside learner may size its arrays by anything. The run would go on, but its file would not open."""
        if isinstance(learner, HasWeights) and learner.shapes(problem) != self._able(HasWeights, "weights").shapes(
            self.problem
        ):
            raise InputError(f"{edit} would give {learner.name}'s arrays other shapes; start a new run.")

    def _one_amount(self, **amounts: int | None) -> int | None:
        given = {name: amount for name, amount in amounts.items() if amount is not None}
        if len(given) > 1:
            raise InputError(f"Give only one of {' and '.join(given)}.")
        for name, amount in given.items():
            if name.removesuffix("s") not in ("step", self.learner.round_name):
                raise InputError(f"A run of {self.learner.name} counts in {self.learner.round_name}s.")
            return checked_count(name, amount)
        return None

    def _curve_so_far(self) -> Floats:
        return self.timeline.curve[: curve_row(self.epoch) + 1].copy()
