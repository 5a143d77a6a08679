"""A file's cells in columns, with what the file itself declares about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from learnscope.core.arrays import Floats

Cells = Sequence[str] | Floats  # a long column of plain numbers comes already parsed


@dataclass(frozen=True, eq=False)
class Table:
    names: list[str]  # empty strings where there is no heading
    columns: list[Cells]
    lines: Sequence[int]  # each row's line in the file
    separator: str = " "
    named: bool = True
    notes: list[str] = field(default_factory=list)
    targets: Sequence[int] | None = None
    not_inputs: Sequence[int] = ()
    verbatim: Sequence[int] = ()  # columns of labels in which only an empty cell is missing, and case matters
    tasks: dict[int, str] = field(default_factory=dict)  # the task that a column means as the target
