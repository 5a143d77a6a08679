import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import learnscope as ls
from learnscope.core import limits
from learnscope.data import matching
from learnscope.data.reading import read_test_data

HEADER = ["length", "width", "kind"]
ROWS = [["5.1", "-3.5", "ash"], ["4.9", "3", "oak"], [".25", "1e2", "ash"], ["6", "2.75", "oak"], ["7.5", "1", "elm"]]
INPUTS = [[5.1, -3.5], [4.9, 3], [0.25, 100], [6, 2.75], [7.5, 1]]
KINDS = ["ash", "oak", "ash", "oak", "elm"]


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " ", "    ", "|"])
@given(
    header=st.booleans(),
    comma=st.booleans(),
    quoted=st.booleans(),
    above=st.sampled_from(["", "Trees of the park\n", "Trees, 2019\n\n", "# measured twice, at noon\n", "\n\n"]),
    between=st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_table_reads_the_same_however_it_is_saved(read, separator, header, comma, quoted, above, between, encoding):
    def cell(text):
        text = text.replace(".", ",") if comma and (quoted or "," not in separator) else text
        return f'"{text}"' if quoted else text

    lines = [separator.join(map(cell, row)) for row in [HEADER] * header + ROWS]
    data = read((above + between.join(lines) + between).encode(encoding))
    assert (data.inputs.tolist(), data.targets.tolist()) == (INPUTS, KINDS)
    assert data.input_names == (HEADER[:2] if header else ["column 1", "column 2"])


@pytest.mark.parametrize(
    "text",
    [
        "Trees,,\n,,\na,b,c\n1.5,2,x\n,,\n3,4,y\n",
        "a,b,c,\n1.5,2,x,\n3,4,y,\n",
        ",a,b,c\n0,1.5,2,x\n1,3,4,y\n",
        "a b c\nfirst 1.5 2 x\nsecond 3 4 y\n",
        "ID,a,b,c\n7,1.5,2,x\n9,3,4,y\n",
        "a,b,c,\n1.5,2,x\0,1\n3,4,y,2\n",
        "a,tree_id,b,c\n1.5,7,2,x\n3,9,4,y\n",
        "a,b,c\ncm,kg,-\n1.5,2,x\n3,4,y\n",
        "# a,b,c\n1.5,2,x\n3,4,y\n",
        "sep=;\na;b;c\n1,5;2;x\n3;4;y\n",
        "```csv\na,b,c\n1.5,2,x\n3,4,y\n```\n",
        "a,b,c\n1.5,2,x\n8,8,?\n3,4,y\n",
    ],
)
def test_what_surrounds_the_table_changes_nothing(read, text):
    data = read(text)
    assert (data.input_names, data.inputs.tolist(), data.targets.tolist()) == (
        ["a", "b"],
        [[1.5, 2], [3, 4]],
        ["x", "y"],
    )


@pytest.mark.parametrize("doubled", [1, 998])
def test_doubled_tabs_are_not_missing_cells(read, doubled):
    data = read("".join(f"{i}\t{chr(9) * (i == doubled)}0.5\t{i % 2}\n" for i in range(1000)))
    assert (data.inputs.shape, data.missing) == ((1000, 2), 0)


def test_an_empty_cell_between_tabs_is_missing(read):
    assert read("1\t2\ta\n3\t\tb\n5\t6\ta\n").missing == 1


def test_a_legacy_encoding(read):
    text = "šířka;délka křídla;třída\n" + "1,5;2;žluťásek\n3;4,5;bělásek řepový\n" * 5
    data = read(text.encode("cp1250"))
    assert (data.input_names, data.classes) == (["šířka", "délka křídla"], ("bělásek řepový", "žluťásek"))


def test_classes_are_joined_over_case_and_sorted_as_numbers(read):
    assert read("1,Oak\n2,oak \n3,Oak\n4,ash\n").classes == ("ash", "Oak")
    assert read("1,10\n2,9\n3,-1\n4,9.0\n").classes == (-1, 9, 10)


@pytest.mark.parametrize(
    ("header", "row", "rival"),
    [
        ("a,b,y", "{few},{many},{many}", "a"),
        ("a,b,y", "{many},{word},{many}", "b"),
        ("a,Class,y", "{many},{few},{many}", "Class"),
        ("label,b,y", "{word},{many},{word}", "label"),
        ("a,b,c,y", "{many},{few},{few},{many}", None),  # a designed experiment
        ("a,b,c,y", "{many},{word},{word},{many}", None),
        ("a,b,target", "{few},{many},{many}", None),
        ("a,b,y", "{word},{many},{few}", None),
    ],
)
def test_another_column_is_suggested_only_with_a_reason(read, header, row, rival):
    rows = (row.format(few=i % 3, many=i * 1.5, word="uv"[i % 2]) for i in range(30))
    note = read("\n".join([header, *rows])).notes[0]
    assert note.partition(". ")[2].partition(",")[0] == (repr(rival) if rival else "")


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1252", "Größe;Gewicht;Art"),
        ("cp1252", "Länge;Höhe;Klasse"),
        ("cp1252", "taille;poids;espèce"),
        ("cp1252", "größe;Öl;Äpfel"),
        ("mac_roman", "durée;été;espèce"),
        ("cp1250", "výška;šířka;třída"),
        ("cp1251", "рост;вес;класс"),
        ("cp932", "身長;体重;種類"),
        ("utf-16-le", "Größe;Gewicht;Art"),
        ("utf-32", "Größe;Gewicht;Art"),
    ],
)
def test_many_numbers_do_not_hide_the_encoding_of_a_header(read, encoding, header):
    for count in (3, 300):
        data = read((header + "".join(f"\r\n{i * 0.37:.2f};{i % 7};{i % 2}" for i in range(count))).encode(encoding))
        assert [*data.columns, *data.target_names] == header.split(";")


def test_a_lone_class_among_large_ones_gets_a_note(read):
    rows = "x,kind\n0,ash.\n" + "1,ash\n2,oak\n"
    assert read(rows + "1,ash\n2,oak\n" * 20).notes[1:] == ("The class 'ash.' has only one row.",)
    assert read(rows).notes[1:] == ()


def test_the_target_and_the_task(read):
    text = "".join(f"{i % 3},{i},{i * 1.5}\n" for i in range(30))
    assert read(text).task == "regression"
    assert "'column 1', with 3 values, looks more like the classes" in read(text).notes[0]
    assert read(text, target=1).classes == (0, 1, 2)
    assert read(text, target=1, task="regression").classes is None
    assert read(text, target=1, classes=["0", 2]).targets.tolist() == [0, 2] * 10
    assert read(text, target=[2, 3]).targets.shape == (30, 2)
    assert read(text, target="none", ignore=2).input_names == ["column 1", "column 3"]


def test_text_inputs_become_one_hot_and_missing_cells_are_counted(read):
    data = read("sex,age,y\nM,30,a\nF,NA,b\n?,50,a\n")
    assert (data.input_names, data.missing) == (["sex=F", "sex=M", "age"], 2)
    np.testing.assert_array_equal(data.inputs, [[0, 1, 30], [1, 0, np.nan], [np.nan, np.nan, 50]])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("400,410,420,class", "0.{},0.5,0.7,{}"),
        ("0,1,label", "{},7,k{}"),
        ("0,1,2,3", "0.{},0.5,0.7,{}"),
        ("% fat,weight,kind", "{},7,{}"),
    ],
)
def test_headers_that_look_like_data_or_comments(read, header, row):
    data = read("\n".join([header, *(row.format(i, i % 2) for i in range(12))]))
    assert (len(data), [*data.columns, *data.target_names]) == (12, header.split(","))


@pytest.mark.parametrize(("header", "first"), [("a,b,kind\n", "2,7"), ("", "2.5,7.5")])
def test_a_first_row_that_rises_and_has_a_rare_class_is_data(read, header, first):
    data = read(f"{header}{first},rare\n" + "".join(f"{i},{i % 9},k{i % 2}\n" for i in range(12)))
    assert (len(data), data.targets[0]) == (13, "rare")


def test_a_name_may_begin_like_a_comment_and_a_class_like_a_missing_cell(read):
    data = read("name,mass,kind\n#1,23,Na\ntwo,39,K\n# a remark\nthree,NA,Na\n")
    assert (data.targets.tolist(), data.missing) == (["Na", "K", "Na"], 1)
    assert "Skipped 1 comment line among the rows, the first on line 4." in data.notes


def test_a_fann_file_declares_its_targets(read):
    data = read("3 2 2\n0 0.5\n1 -1\n\n1 1\n0.25 2\n2 2\n3 4\n")
    assert (data.inputs.tolist(), data.targets.tolist()) == ([[0, 0.5], [1, 1], [2, 2]], [[1, -1], [0.25, 2], [3, 4]])
    assert len(read("2 3 3\n1 2 0\n4 5 1\n")) == 3


def test_a_table_of_words_alone(read):
    rows = "sunny,hot,no\nrainy,hot,yes\nsunny,mild,yes\n"
    assert len(read(rows)) == len(read("sunny,air,play\n" + rows)) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("a,b,c\n", "no rows"),
        (b"PK\x03\x04\x00\x00\x01\x02" * 30, "neither text nor a whole xlsx or ods workbook"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        ("a,b,c\n1,2,x\n3,4\n5,6,y\n7,8,y\n", "Line 3 has 2 cells where the other rows have 3"),
        ("1,2\n3,4,x\n5,6,y\n7,8,y\n", "Line 1 has 2 cells"),
        ("a,b,c\n1,2,x\n\n3,4o,y\n5,6,y\n", "line 4, '4o' in 'b' is not a plain number"),
        ("1,2,x\n#DIV/0!,4,y\n5,6,y\n", "line 2, '#DIV/0!'"),
        ("a,b,c\n" + "1,2,x\n" * 5 + '3,4,"y\n' + "1,2,x\n" * 5, "line 7, a quotation mark is never closed"),
        ("Dear reader\nhello\nagain\nfriend\n", "single column of text"),
        ("1,2o,x\n3,4,y\n5,6,y\n", "line 1, '2o'"),
        ("a,b,c\n1,2,x\n3,1_0,y\n5,6,y\n", "line 3, '1_0'"),
        ("a,b,c\n1,2,x\n3,inf,y\n", "line 3, 'b' is inf"),
        ('a,b,c\n"1,234",2.5,x\n3,4,y\n', "line 2, the mark in '1,234' may be decimal or may group thousands"),
        ("a;b;c\n1.234;2,5;x\n3;4;y\n", "line 2, the mark in '1.234'"),
        ("a,b\n" + "".join(f"{i}.5 kg,x\n" for i in range(20)), "line 2, '0.5 kg' in 'a' is not a plain number"),
        ("id\n1\n2\n", "at least one input"),
        ("3 2 1\n0 0\n1\n0 1\n0\n", "announces 3 samples, but holds 2"),
        ("".join(f"{i},name{i}\n" for i in range(101)), "101 classes, and the limit is 100"),
        ("".join(f"name{i},1\n" for i in range(5000)), "limit is 20,000,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(ls.InputError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(ls.InputError, match="the limit is 100,000,000"):
        ls.read_data(tmp_path / "huge.csv")


@given(st.text('01a.,; \t\n"#-?', max_size=40))
def test_any_text_is_a_table_or_a_clear_error(read, text):
    try:
        data = read(text)
    except ls.InputError:
        return
    assert len(data.inputs if data.task is None else data.targets) == len(data) > 0


def test_a_test_file_is_matched_by_names(read, tmp_path):
    train = read("a,color,kind\n1,red,x\n2,blue,y\n3,green,z\n")
    (tmp_path / "test.csv").write_text("Kind;spare;COLOR;a\nZ;0;Red;7,5\ny;0;pink;8\n")
    test = ls.Run(ls.MLP(), train, test=read_test_data(tmp_path / "test.csv", train)).problem.test
    assert (test.inputs.tolist(), test.labels.tolist()) == ([[7.5, 0, 0, 1], [8, 0, 0, 0]], [2, 1])


def test_an_accent_that_is_coded_apart_makes_no_new_class(read):
    data = read("size,kind\n1,caf\u00e9\n2,cafe\u0301\n3,caf\u00e9\n4,tea\n")
    assert (data.classes, data.labels.tolist()) == (("caf\u00e9", "tea"), [0, 0, 0, 1])


def test_matching_takes_work_in_proportion_to_the_names(read, tmp_path, monkeypatch):
    def table(letter, rows):
        return ",".join(f"{letter}{i}" for i in range(200)) + "".join(
            f"\n{letter}{i}" + ",1" * 199 for i in range(rows)
        )

    train, compared = read(table("a", 200)), []
    (tmp_path / "test.csv").write_text(table("A", 400))
    monkeypatch.setattr(matching, "key", lambda name, key=matching.key: compared.append(name) or key(name))
    test = matching.matched(read_test_data(tmp_path / "test.csv", train), train)
    assert test.inputs[:200].tolist() == train.inputs.tolist()
    assert 0 < len(compared) < 20 * 200
