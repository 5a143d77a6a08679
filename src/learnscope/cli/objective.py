"""The flags that pose an objective."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.data import Reading, introduction
from learnscope.cli.report import note
from learnscope.core.errors import InputError
from learnscope.evolution.objectives import Objective, objective
from learnscope.lab.neuroevolution import USUAL_BOUNDS, USUAL_HIDDEN, network_objective
from learnscope.networks.mlp import MLP


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Posing:
    """A command with a parameter of this type has all these flags."""

    bounds: Annotated[
        list[tuple[float, float]] | None,
        Parameter(negative=False, help="LOW HIGH, once or once for each variable. A formula needs them."),
    ] = None
    dimensions: Annotated[int | None, Parameter(help="The number of variables.")] = None
    maximize: Annotated[bool, Parameter(negative=False, help="Look for the highest value.")] = False
    minimize: Annotated[bool, Parameter(negative=False, help="Look for the lowest value.")] = False
    score: Annotated[str | None, Parameter(help="For the objective network: error or accuracy.")] = None

    def objective(self, name: str, data: str | None, reading: Reading, hidden: list[str] | None) -> Objective:
        if self.maximize and self.minimize:
            raise InputError("Give either --maximize or --minimize, not both.")
        direction = self.maximize if self.maximize or self.minimize else None
        if name.lower() != "network":
            if data or reading.given or hidden or self.score:
                raise InputError("--data and its flags, --hidden and --score apply to --objective network.")
            return objective(name, bounds=self.bounds, dimensions=self.dimensions, maximize=direction)
        if data is None or direction is not None or self.dimensions:
            raise InputError(
                "--objective network needs --data, and takes its direction and dimensions from the network."
            )
        samples, network = reading.data(data), MLP().changed(hidden=hidden or USUAL_HIDDEN)
        goal = network_objective(samples, network, score=self.score or "error", bounds=self.bounds or USUAL_BOUNDS)
        note(introduction(samples))
        return goal


AS_USUAL = Posing()
