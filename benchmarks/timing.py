from statistics import median
from time import perf_counter

REPEATS = 5


def rates(*contenders):
    """Each contender's median rate. A contender does some work and returns how much; they take turns."""
    measured = [[] for _ in contenders]
    for _ in range(1 + REPEATS):
        for contender, own in zip(contenders, measured, strict=True):
            began = perf_counter()
            own.append(contender() / (perf_counter() - began))
    return [median(own[1:]) for own in measured]  # the first turn warms up


def compared(work, unit, ours, peer_name, peer, target):
    """A row of the table. `peer` is None where it is not installed."""
    if peer is None:
        return work, f"{rates(ours)[0]:,.0f} {unit}", f"{peer_name} is not installed", "", f"{target}x"
    own, other = rates(ours, peer)
    return (
        work,
        f"{own:,.0f} {unit}",
        f"{peer_name} {other:,.0f}",
        f"{own / other:,.1f}x",
        f"{target}x" if target else "",
    )
