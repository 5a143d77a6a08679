"""Tell one mating, in four phases, from the values that its kernels left behind."""

from typing import Any

from learnscope.core.arrays import Floats, Record
from learnscope.core.explanation import Explanation
from learnscope.core.numbers import bit_string
from learnscope.evolution.cross_phase import cuts_of, tell_crossover
from learnscope.evolution.mating import Mating, Told, numbered
from learnscope.evolution.mutate_phase import tell_mutation
from learnscope.evolution.select_phase import tell_selection


def explain_mating(mating: Mating, clock: Record, replacement: Told) -> Explanation:
    parts = (tell_selection(mating), tell_crossover(mating), tell_mutation(mating), replacement)
    values = {name: value for part in parts for name, value in part.values.items()}
    values["by_hand"] = tuple(name for name, choice in mating.chosen._asdict().items() if choice is not None)
    title = f"Generation {clock.rounds + 1:,}, mating {clock.cursor + 1:,} of {len(mating.before.matings):,}"
    return Explanation(title, tuple(part.phase for part in parts), values, _row(mating, values))


def _row(mating: Mating, values: dict[str, Any]) -> dict[str, Any]:
    """All matings of a run have the same headings."""

    def written(genes: Floats) -> Floats | str:
        return bit_string(genes.reshape(mating.objective.dimensions, -1)) if mating.space.bits else genes

    uncut = str(mating.options.crossover) if values["was_crossed"] else "none"
    mutated = (f"child {k}: {numbered(own, 4)}" for k, own in enumerate(values["mutated"], 1) if own)
    children = [*map(written, values["child_genes"]), ""][: mating.before.matings[0].children]
    return {
        "parents": ", ".join(str(parent + 1) for parent in mating.parents),
        "cut": ", ".join(map(str, cuts_of(mating))) or uncut,
        "mutated": "; ".join(mutated) or "none",
        **{f"child {k}": child for k, child in enumerate(children, 1)},
        "values": values["child_values"],
    }
