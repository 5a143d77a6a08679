"""Workbooks: xlsx and ods."""

import io
import re
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted
from learnscope.data.delimited import table_of_rows
from learnscope.data.table import Table

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and the older .xls


def workbook_table(content: bytes) -> Table:
    """The sheet with the most cells, since the others tend to be empty or to hold remarks."""
    from python_calamine import CalamineWorkbook

    try:
        if content.startswith(SIGNATURES[0]):
            _check_size(ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in map(book.get_sheet_by_name, book.sheet_names) if sheet.height]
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
    table = table_of_rows([row for row in rows if any(row[1]) and not row[1][0].startswith("# ")], ";")
    chosen = [f"Read the largest of {len(sheets)} sheets, {quoted(sheet.name)}."] if len(sheets) > 1 else []
    return replace(table, notes=chosen + table.notes)


def _check_size(archive: ZipFile) -> None:
    limits.check(
        "Unpacked, the workbook", sum(member.file_size for member in archive.infolist()), "bytes", limits.FILE_BYTES
    )
    for name in archive.namelist():
        if name.startswith("xl/worksheets/sheet"):  # one stray cell far away would make the whole rectangle take memory
            places = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', archive.read(name))
            columns = (
                sum((letter - 64) * 26**k for k, letter in enumerate(word[::-1]))
                for word in {word for word, _ in places}
            )
            limits.check(
                "The sheet", max(columns, default=0) * int(places[-1][1] if places else 0), "cells", limits.CELLS
            )


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else str(cell).strip()
