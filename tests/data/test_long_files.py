"""A long file is parsed in bulk. It must give what its rows give in a short one."""

import numpy as np
import pytest

import learnscope as ls
from learnscope.core import limits
from learnscope.data import bulk, delimited
from learnscope.data.reading import parse_table

ARFF = "@relation r\n@attribute a real\n@attribute b real\n@attribute class {ash,'red oak',x}\n@data\n"

# A head, a row with a place for a number, other rows that bulk parsing takes too, and ones that it need not.
FORMS = {
    "commas": (
        "a,b,kind\n",
        "{}.5,-2,ash",
        ["?,,oak", "# remark", "#1,2,oak", ",,", "", ' 1 , 2 ,"red, oak"', "1,2, Ash ", "1,2,"],
        ['1, 2, "red oak"', '1,2,"red\noak"', "−1,2,oak", "1_0,2,ash", "1,2", "1,2,ash,", "1,inf,ash"],
    ),
    "names first": ("kind,a,b\n", "ash,{}.5,2", ["# remark", "// 1,2,3"], ["#1,2,3"]),
    "decimal commas": ("a;b;kind\n", "{},5;-2;ash", ["1;;Dr. Öl, jun.", "1,5e-3;,5;oak"], ["1.5;2;oak", "1.234;2;x"]),
    "points beside decimal commas": ("a;b;c\n", "{},5;1.234;ash", [], ["1,5;987;oak", "1,5;1.5;oak", "1,;2;oak"]),
    "commas beside decimal points": ("a;b;c\n", "{}.5;1,234;ash", [], ["1.5;987;oak", "1.5;1,5;oak"]),
    "a point among words": ("a;b;c\n", "{},5;2;ash", ["1,;2,;oak"], ["1,5;2;1.234"]),
    "quoted decimal commas": ("a,b,kind\n", '"{},5",-2,ash', ['1,2,"a.b,c"'], ["1.5,2,oak"]),
    "blanks": ("a b kind\n", "{}.5  -2 ash", ['\t1 NA "red oak"', '1 2 "red  oak"'], ["1 2"]),
    "arff": (
        ARFF,
        "{}.5,-2,ash",
        ["?, 1, 'red oak'", '1,2,"x"', "1,2,?", "% remark", "1,2,elm"],
        ["{0 1,2 x}", "1,2,x % remark", "1,2 % a,x", "1 2 x", "1,2,'red oak", "'1',2,x"],
    ),
    "orange": (
        "a\tb\tkind\nc\tc\td\n\t\tclass\n",
        "{}.5\t-2\tash",
        ["?\t\tred oak", '1\t2\t"x'],
        ["1\t2", "1\t2\tx\ty"],
    ),
    "pak": ("2\n", "{}.5 -2 7", ["1 2 #", "1 2 x", "1 2 ?", "# remark"], ["x 2 a", "1 2", "1 2 weight=2", "1"]),
    "pak without labels": ("2\n", "{}.5 -2", ["# remark"], ["1 x", "1 2 a"]),
    "orange with both marks": ("a\tb\tkind\nc\tc\td\n\t\tclass\n", "{},5\t1.234\tash", [], ["1,5\t987\toak"]),
    "fann with both marks": ("51 2 1\n", "{},5 2\n1.234", [], ["1,5 2\n987"]),
    "fann": ("51 2 1\n", "{}.5 -2\n1", ["1 2\n\n0"], ["1 2\n0 0", "1 2o\n0"]),
}
ROWS = [
    pytest.param(head, usual, row, row in taken, id=f"{name}: {row}")
    for name, (head, usual, taken, others) in FORMS.items()
    for row in (*taken, *others)
]


def outcome(read, text):
    try:
        data = read(text)
    except ls.InputError as error:
        return str(error)
    return data.columns, data.inputs.tobytes(), data.classes, data.labels.tolist(), data.values.tolist(), data.notes


@pytest.mark.parametrize(("head", "usual", "row", "is_taken"), ROWS)
def test_any_row_reads_in_bulk_as_it_does_with_care(read, monkeypatch, head, usual, row, is_taken):
    rows = list(map(usual.format, range(50)))
    early, late = (head + "\n".join([*rows[:place], row, *rows[place:]]) for place in (5, 40))
    with_care = [outcome(read, early), outcome(read, late)]
    for module in (bulk, delimited):
        monkeypatch.setattr(module, "HEAD_LINES", 20)
    assert [outcome(read, early), outcome(read, late)] == with_care
    if is_taken and not isinstance(with_care[1], str):
        assert isinstance(parse_table(late.encode()).columns[1], np.ndarray)


@pytest.mark.parametrize("form", FORMS)
def test_too_many_cells_are_refused_with_the_true_limit(read, monkeypatch, form):
    head, usual, *_ = FORMS[form]
    monkeypatch.setattr(limits, "CELLS", 100)
    with pytest.raises(ls.InputError, match=r"^The table has .* and the limit is 100\.$"):
        read(head + "\n".join(map(usual.format, range(400))))
