import csv
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, table, text

import learnscope as ls
from learnscope.core import limits
from learnscope.data.reading import interpret_test, parse_table
from learnscope.data.writing import dataset_csv

SHEET = [["a", "b", "kind"], [1.5, 2, "oak"], [3, -4.25, "white ash"], [5, 6, "oak"]]
INPUTS, KINDS = [row[:2] for row in SHEET[1:]], [row[2] for row in SHEET[1:]]
TABS = "1.5\t2\toak\n3\t-4.25\twhite ash\n5\t6\toak\n"
ARFF = """% trees
@RELATION trees
@ATTRIBUTE 'a' NUMERIC
@attribute b real
@attribute kind {oak, 'white ash'} % the species
@DATA
"""


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(*sheets, **cells):
    book = openpyxl.Workbook()
    for sheet, rows in zip([book.active, *(book.create_sheet() for _ in sheets[1:])], sheets, strict=True):
        for row in rows:
            sheet.append(row)
    for place, value in cells.items():
        book.active[place] = value
    return saved(book)


def ods(rows, times=1):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="trees")
    for values in rows:
        sheet.addElement(row := table.TableRow(numberrowsrepeated=times))
        for value in values:
            kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            row.addElement(cell := table.TableCell(numbercolumnsrepeated=times, **kind))
            cell.addElement(text.P(text=str(value)))
    sheet.addElement(rest := table.TableRow(numberrowsrepeated=1_000_000))  # as LibreOffice pads a sheet
    rest.addElement(table.TableCell(numbercolumnsrepeated=1024))
    book.spreadsheet.addElement(sheet)
    return saved(book)


FILES = {
    "arff": ARFF + "1.5,2,oak\n% a remark\n3, -4.25, 'white ash'\n\n5,6,oak\n",
    "sparse arff": ARFF + '{0 1.5, 1 2}\n{0 3, 1 -4.25, 2 "white ash"}\n{0 5,1 6}\n',
    "orange": "a\tb\tkind\nc\tcontinuous\td\n\t\tclass\n" + TABS,
    "orange, no flags": "a\tb\tkind\nc\tc\td\n\n" + TABS,
    "orange, empty rows": "\na\tb\tkind\n \nc\tc\td\n\t\t\n\t\tclass\n\n" + TABS,
    "orange, one header": "C#a\tb\tcD#kind\n" + TABS,
    "xlsx": xlsx([["A remark"]], [["Trees"], [], *([None, *row] for row in SHEET)]),
    "xlsx, one column": xlsx([[";".join(map(str, row))] for row in SHEET]),
    "ods": ods(SHEET),
}


@pytest.mark.parametrize("form", FILES)
def test_every_format_gives_the_same_table(read, form):
    data = read(FILES[form])
    assert (data.input_names, data.target_names) == (["a", "b"], ("kind",))
    assert (data.inputs.tolist(), data.targets.tolist()) == (INPUTS, KINDS)


@pytest.mark.parametrize(
    "content",
    [
        "@relation r\n@attribute class real\n@attribute name string\n@attribute a real\n@data\n1,p,7\n2,q,8\n",
        "class\tname\ta\nc\td\tc\nclass\tmeta\n1\tp\t7\n2\tq\t8\n",
        "cC#class,mS#name,a\n1,p,7\n2,q,8\n",
    ],
)
def test_a_file_may_declare_its_target_its_task_and_what_is_no_input(read, content):
    data = read(content)
    assert (data.task, data.targets.tolist(), data.inputs.tolist()) == ("regression", [1, 2], [[7], [8]])
    assert read(content, task="classification").classes == (1, 2)


def test_declared_values_are_taken_as_they_stand(read):
    head = "@relation r\n@attribute a {-1,1}\n@attribute b {a,A,NA,2}\n@data\n"
    data = read(head + "1,a\n-1,A\n?,NA\n1,2\n1,?\n")
    assert (data.input_names, data.targets.tolist(), data.missing) == (["a"], ["a", "A", "NA", "2"], 1)


def test_a_label_of_som_pak_may_be_any_character(read):
    data = read("# letters\n2 hexa 3 3\n1 2 #\n#3 3 c\n3 x ?\n5 6 a\n7 8 A weight=2\n")
    assert (data.targets.tolist(), data.missing) == (["#", "?", "a", "A"], 1)
    assert (read("2\n1 2\n3 4\n").inputs.tolist(), read("2\n1 2\n3 4\n").task) == ([[1, 2], [3, 4]], None)


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("words", ["délka šířka třída kůň ježek", "długość szerokość gatunek żółw łoś"])
def test_czech_and_polish_names_survive_as_a_spreadsheet_saves_them(read, words, encoding):
    a, b, target, one, other = words.split()
    data = read(f"Tab. 1;;\r\n;;\r\n{a};{b};{target}\r\n1,5;2;{one}\r\n;;\r\n3;4,5;{other}\r\n".encode(encoding))
    assert (data.input_names, data.target_names) == ([a, b], (target,))
    assert (data.inputs.tolist(), data.targets.tolist()) == ([[1.5, 2], [3, 4.5]], [one, other])


def test_a_byte_order_mark_does_not_make_the_first_row_a_header(read):
    assert read(TABS.encode("utf-8-sig")).inputs.tolist() == INPUTS


def test_names_that_differ_only_in_case_stay_two_columns(read):
    content = "Class,a,class \n1,2,x\n3,4,y\n"
    assert (read(content, target="class").classes, read(content, target="Class").classes) == (("x", "y"), (1, 3))


def test_a_test_file_may_have_another_format_and_order(read):
    other = parse_table(xlsx([["KIND", "spare", "b", "a"], ["oak", 0, 1, 2], ["oak", 0, 3, 4]]))
    test = interpret_test(other, "test", training := read(FILES["arff"]), None, ())
    assert ls.Run(ls.MLP(), training, test=test).problem.test.inputs.tolist() == [[2, 1], [4, 3]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xff\xfe", "no rows"),
        (bytes(500), "not text"),
        (xlsx([]), "no rows"),
        (FILES["xlsx"][:2000], "nor a whole xlsx or ods"),
        (FILES["ods"][:-30], "nor a whole xlsx or ods"),
        (xlsx([["Trees"], [], *SHEET, [7, "8o", "oak"]]), "line 7, '8o' in 'b'"),
        (ARFF[:60], "ends before its @data line"),
        (ARFF, "no rows"),
        (ARFF + "1,2,oak\n3,4", "Line 8 has 2 values where this ARFF file declares 3"),
        (ARFF + "1,2,oak\n3,4,oa", "line 8, 'oa' is not among the values declared for 'kind'"),
        (ARFF + "1,2,'white a", "line 7, a quotation mark is never closed"),
        (ARFF + "{-1 2}", "Line 7, .* is not a row"),
        (ARFF + "{0 2, 1 3", "Line 7, .* is not a row"),
        (FILES["orange"] + "1\t2\toak\t4", "Line 7 has 4 values where this Orange file declares 3"),
        ("2\n1 2 a\n3", "Line 3 has 1 value where this SOM_PAK file declares 2"),
        (xlsx(SHEET, XFD1000000=1), "limit is 20,000,000"),
        (ods([[1]], times=5000), "25,000,000 cells, and the limit is 20,000,000"),
        ("999999999 2 1\n0 0\n1\n", "limit is 20,000,000"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_damaged_or_oversized_file_gets_one_sentence(read, content, message):
    with pytest.raises(ls.InputError, match=message) as caught:
        read(content)
    assert str(caught.value).endswith(".")
    assert ". " not in str(caught.value)


def test_the_limit_holds_for_the_unpacked_workbook(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 50_000)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * 50_001)
    with pytest.raises(ls.InputError, match="Unpacked, the workbook has 50,001 bytes"):
        read(file.getvalue())


@pytest.mark.parametrize("form", [form for form, content in FILES.items() if isinstance(content, str)])
def test_a_file_cut_anywhere_is_refused_or_keeps_its_whole_rows(read, form):
    kept = []
    for length in range(len(FILES[form])):
        try:
            kept.append(read(FILES[form][:length]).inputs.tolist())
        except ls.InputError:
            continue
    assert INPUTS[:2] in kept
    assert all(rows[:2] == INPUTS[:2] for rows in kept if len(rows) == 3)


@pytest.mark.parametrize("name", ["<img src=x>", "$x$", "=1+1", "'=1+1", "@home", "-", 'a,"b"'])
def test_names_stay_text_in_csv_and_come_back_unchanged(read, name):
    columns = ls.Dataset([[-1.5, name], [2, "red"], [3, None]], [name, "plain", name])
    columns.target_names = (name,)
    written = dataset_csv(columns)
    cells = {cell for row in csv.reader(io.StringIO(written)) for cell in row}
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"-1.5"}
    back = read(written)
    assert (back.columns, back.target_names) == (columns.columns, (name,))
    assert back.targets.tolist() == [name, "plain", name]
    np.testing.assert_array_equal(back.inputs, columns.inputs)


NUMBERS = st.floats(-limits.MAGNITUDE, limits.MAGNITUDE)
NAMES = st.text("abč<>$=+-@'\",;#% ", min_size=1, max_size=6).map(lambda name: " ".join(name.split())).filter(bool)


@given(data=st.data(), width=st.integers(1, 4), task=st.sampled_from(["classification", "regression"]))
def test_any_data_set_comes_back_from_csv_bit_for_bit(read, data, width, task):
    inputs = data.draw(st.lists(st.lists(NUMBERS, min_size=width, max_size=width), min_size=2, max_size=12))
    targets = data.draw(
        st.lists(NUMBERS if task == "regression" else NAMES, min_size=len(inputs), max_size=len(inputs))
    )
    back = read(dataset_csv(ls.Dataset(inputs, targets, task=task)), task=task)
    assert (back.inputs.tolist(), back.targets.tolist()) == (inputs, targets)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
def test_a_long_file_gives_the_same_numbers_and_names_the_line_of_a_fault(read, end):
    data = ls.dataset("moons", size=1500)
    lines = dataset_csv(data).splitlines()
    np.testing.assert_array_equal(read(end.join(lines)).inputs, data.inputs)
    with pytest.raises(ls.InputError, match=f"line {1501 * end.count(chr(10)) + 1}, 'x1' is inf"):
        read(end.join([*lines, "inf,0,1"]))


@pytest.mark.parametrize("row", [0, 1400])
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_long_file_with_gaps_reads_as_a_short_one_does(read, separator, mark, row):
    def with_row(*cells):
        rows = [[f"{i}.5", "0.25", "ab"[i % 2]] for i in range(1500)]
        rows[row] = cells
        return read("\n".join(map(separator.join, [["a", "b", "kind"], *rows])).replace(".", mark))

    gap = with_row("7.5", "?", "a")
    assert (gap.missing, gap.inputs[row, 0], gap.inputs[-1].tolist()) == (1, 7.5, [1499.5, 0.25])
    empty = with_row("", "", "")
    assert (len(empty), len(empty.notes)) == (1499, 1)
    with pytest.raises(ls.InputError, match=f"line {row + 2}, '1_0'"):
        with_row("1_0", "2", "a")
