"""Workbooks: xlsx and ods."""

import io
import re
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted
from learnscope.data.delimited import split_table, table_of_rows
from learnscope.data.table import Table

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and the older .xls


def workbook_table(content: bytes) -> Table:
    """The sheet with the most cells, since the others tend to be empty or to hold remarks."""
    from python_calamine import CalamineWorkbook

    try:
        if content.startswith(SIGNATURES[0]):
            _check_size(ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        every_sheet = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        sheets = [sheet for sheet in every_sheet if sheet.height]
    except InputError:
        raise
    except Exception:  # each library has its own errors for a damaged archive
        raise InputError("The file is neither text nor a whole xlsx or ods workbook.") from None
    if not sheets:
        raise InputError("The file has no rows of data.")
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    limits.check("The sheet", sheet.height * sheet.width, "cells", limits.CELLS)
    rows = [
        (number, list(map(_text, row))) for number, row in enumerate(sheet.to_python(), 1 + (sheet.start or (0,))[0])
    ]
    if sheet.width == 1:  # a CSV file that the spreadsheet opened with the wrong separator, and saved so
        table = split_table("\n" * (rows[0][0] - 1) + "\n".join(cells[0] for _, cells in rows))
    else:
        table = table_of_rows([row for row in rows if any(row[1]) and not row[1][0].startswith("# ")], ";")
    chosen = [f"Read the largest of {len(sheets)} sheets, {quoted(sheet.name)}."] if len(sheets) > 1 else []
    return replace(table, notes=chosen + table.notes)


def _check_size(archive: ZipFile) -> None:
    limits.check(
        "Unpacked, the workbook", sum(member.file_size for member in archive.infolist()), "bytes", limits.FILE_BYTES
    )
    for name in archive.namelist():  # one stray cell far away would make the whole rectangle take memory
        if name.startswith("xl/worksheets/sheet"):
            limits.check("The sheet", _xlsx_cells(archive.read(name)), "cells", limits.CELLS)
        elif name == "content.xml":
            limits.check("The workbook", _ods_cells(archive.read(name)), "cells", limits.CELLS)


def _xlsx_cells(sheet: bytes) -> int:
    places = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', sheet)
    words = {word for word, _ in places}
    columns = (sum((letter - 64) * 26**k for k, letter in enumerate(word[::-1])) for word in words)
    return max(columns, default=0) * int(places[-1][1] if places else 0)


def _ods_cells(content: bytes) -> int:
    """A row or a cell may stand for many like it. Empty ones after the last value cost nothing."""
    total = 0
    for sheet in re.split(rb"<table:table[ >]", content)[1:]:
        row = column = height = width = 0
        for tag in re.finditer(rb"<table:(?:covered-)?table-(row|cell)(?=[ />])[^>]*", sheet):
            repeated = re.search(rb'-repeated="(\d+)"', tag[0])
            count = int(repeated[1]) if repeated else 1
            row, column = (row + count, 0) if tag[1] == b"row" else (row, column + count)
            if b"value-type=" in tag[0]:
                height, width = row, max(width, column)
        total += height * width
    return total


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else str(cell).strip()
