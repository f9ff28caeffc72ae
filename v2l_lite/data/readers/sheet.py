"""One table as people save it, from text, a workbook or a DataFrame: its header, its ids and its numbers."""

import csv
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import listing
from ..dataset import Dataset
from ..views import Views
from .common import WORDS, Reading, find_encoding

Rows = Callable[[], Iterator[tuple[int, list[Any]]]]  # each call starts again: (row number, cells)

_ID_NAME = re.compile(
    r"(.*[ _.-])?id|(?-i:.*[a-z]I[dD])|unnamed: 0|index|name|key|sample|file(name)?|image|", re.I
)
_BLANKS = {"", "nan", "na", "n/a", "#n/a", "null", "?"}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)([{mark}]\d*)?(?<=[\d{mark}])(e[-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


@dataclass
class Table:
    """Numbers that know where they stood in the file, so that a message can point at a cell."""

    values: np.ndarray
    names: list[str]
    rows: list[int]
    unit: str = "Row"

    def take(self, columns: list[int]) -> "Table":
        return Table(
            self.values.take(columns, axis=1), [self.names[j] for j in columns], self.rows, self.unit
        )

    def refuse(self, where: np.ndarray, fault: str) -> None:
        if where.any():
            i, j = np.unravel_index(where.argmax(), where.shape)
            fault = fault.format(f"{self.values[i, j]:g}")
            raise ValueError(f"{self.unit} {self.rows[i]}, column {self.names[j]!r} {fault}")

    def as_view(self, fill: str | None) -> np.ndarray:
        self.refuse(np.isinf(self.values), "is infinite or too large for float32; expected a finite number.")
        if fill is None:
            empty = np.isnan(self.values)
            empty &= ~empty.all(axis=1, keepdims=True)
            self.refuse(
                empty,
                "is empty, but the rest of its view is not. To fill such cells with the training means, "
                "pass fill='mean'.",
            )
        return self.values

    def as_labels(self) -> np.ndarray:
        values = self.values
        self.refuse(
            ~np.isnan(values) & (values != 0) & (np.abs(values) != 1),
            "holds {}; expected a label: 0/1, -1/+1, yes/no, true/false, or empty for unknown.",
        )
        self.refuse(
            (values == -1) & (values == 0).any(), "holds -1 among 0/1 labels. Leave an unknown label empty."
        )
        return values


def to_dataset(views: dict[str, Table], labels: Table | None, ids: Any, fill: Any, name: str) -> Dataset:
    arrays = {title: table.as_view(fill) for title, table in views.items()}
    content = Views(
        arrays, columns={title: table.names for title, table in views.items()}, ids=ids, fill=fill
    )
    return with_labels(content, labels, name)


def with_labels(views: Views, labels: Table | None, name: str, images: Any = None) -> Dataset:
    if labels is None:
        return Dataset(views, name=name, images=images)
    return Dataset(views, labels.as_labels(), label_names=labels.names, name=name, images=images)


class Sheet:
    """A header and rows of cells. Text files are read a row at a time, and never held whole."""

    def __init__(
        self, source: Any, reading: Reading, decimal: Any = None, encoding: Any = None, sheet: Any = None
    ):
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal is {decimal!r}; expected '.' or ','.")
        self.reading, self.decimal, self.separator = reading, decimal, ""
        if not isinstance(source, Path):
            self.names = [_text(name) for name in source.columns]
            self._rows, self._header_row, self._width = _frame_rows(source), -1, len(self.names)
            self._columns = list(range(self._width))
        else:
            reading.check(source.stat().st_size)
            if source.suffix.lower() in (".xlsx", ".xlsm"):
                self._rows = _workbook_rows(source, reading, sheet)
            else:
                self._rows, self.separator = _text_rows(source, encoding or find_encoding(source))
            self._find_header()
        if twice := [name for name, times in Counter(self.names).items() if times > 1]:
            raise ValueError(
                f"The header has {listing(twice)} more than once; each column needs its own name."
            )
        self.sample = [cells for _, cells in islice(self.rows(), 50)]
        if not self.sample:
            raise ValueError("It has a header but no rows.")

    def _find_header(self) -> None:
        """The header is the first row that is as full as any. Titles above it are shorter."""
        top = [(number, [_text(cell) for cell in cells]) for number, cells in islice(self._rows(), 50)]
        if not top:
            raise ValueError("It is empty; expected a header and rows.")
        used = [{j for j, cell in enumerate(cells) if cell} for _, cells in top]
        first = min(map(min, used[len(used) // 2 :]))  # the ids, whose header may be blank
        sizes = [len(columns - {first}) for columns in used]
        full = [i for i, size in enumerate(sizes) if size == max(sizes)]
        # Above a narrow table a title can be full too. A name for the ids then marks the header.
        k = full[0]
        for i in full[:10]:
            cells = top[i][1]
            if (
                first in used[i]
                and _ID_NAME.fullmatch(cells[first])
                and (i == k or not any(map(_is_number, cells)))
            ):
                k = i
                break
        if _mostly_numbers(top[k][1]):  # then a header above it may just lack a name
            above = [i for i in range(k) if 2 * sizes[i] >= sizes[k] and not _mostly_numbers(top[i][1])]
            k = above[-1] if above else k
        self._header_row, header = top[k]
        self._columns = sorted(used[k] | {first})
        self._width, self.names = self._columns[-1] + 1, [header[j] for j in self._columns]

        # Numbers can be names too: those of pandas, or wavelengths after a title for the ids.
        below = [cells[first] for _, cells in top[k + 1 :] if len(cells) > first]
        titled = _ID_NAME.fullmatch(self.names[0]) or (
            not re.search(r"\d", self.names[0]) and all(re.search(r"\d", cell) for cell in below)
        )
        counted = len(self.names) > 2 and self.names == [str(j) for j in range(len(self.names))]
        if _mostly_numbers(header) and not titled and not counted:
            raise ValueError(
                f"Row {self._header_row}, the first full row, holds data ({listing(self.names, 4)}); "
                "expected a header with a name for every column, such as id, x1, x2."
            )

    def rows(self) -> Iterator[tuple[int, list[Any]]]:
        named = set(self._columns)
        for number, cells in self._rows():
            if number <= self._header_row:
                continue
            if len(cells) < self._width and self.separator:
                raise ValueError(f"Row {number} has {len(cells)} cells, but the header has {self._width}.")
            if len(cells) != len(named) or self._width != len(named):
                for j, cell in enumerate(cells):
                    if j not in named and _text(cell):
                        raise ValueError(f"Row {number} has {cell!r} in column {j + 1}, which has no header.")
                cells = [cells[j] if j < len(cells) else None for j in self._columns]
            yield number, cells

    def find_ids(self) -> list[int]:
        """The column of the ids, if any, and then that of the row numbers which pandas writes before it."""
        cells = [_text(row[0]) for row in self.sample]
        padded = all(cell.isdecimal() for cell in cells) and any(re.match(r"0\d", cell) for cell in cells)
        words = not any(_is_number(cell) or cell.casefold() in _BLANKS for cell in cells)
        titled = bool(_ID_NAME.fullmatch(self.names[0])) and not self.starts_with_fractions()
        called_id = [j for j, name in enumerate(self.names) if name.casefold() == "id"][:1]
        if called_id and self.names[0] in ("", "Unnamed: 0"):
            return [*called_id, 0]
        return [0] if titled or padded or words else called_id

    def starts_with_fractions(self) -> bool:
        return any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*(e.*)?", _text(row[0])) for row in self.sample)

    def read(self, columns: list[int], id_column: int | None) -> tuple[Table, list[str]]:
        """Those columns as numbers, and the ids."""
        ids: dict[str, int] = {}
        numbers, mark, unsure = [], self.decimal, None
        for number, row in self.rows():  # a first pass for the size, the ids and the decimal mark
            numbers.append(number)
            self.reading.take(4 * len(columns))
            if id_column is not None:
                name, where = _text(row[id_column]), f"Row {number}, column {self.names[id_column]!r}"
                if not name or ids.setdefault(name, number) != number:
                    fault = f"repeats the id {name!r} of row {ids[name]}" if name else "has no id"
                    raise ValueError(f"{where} {fault}; each row needs its own.")
            if mark is None and re.search("[.,]", _joined([row[j] for j in columns])):
                for j in columns:
                    marks = [mark for mark in ".," if _parse(row[j], mark) is not None]
                    if len(marks) == 1:
                        mark = marks[0]
                        break
                    if (
                        marks
                        and isinstance(row[j], str)
                        and ("," in row[j] or ("." in row[j] and self.separator == ";"))
                    ):
                        unsure = unsure or f"Row {number}, column {self.names[j]!r} holds {row[j]!r}"
        if mark is None and unsure:
            raise ValueError(
                f"{unsure}, which could be decimals or thousands. Pass decimal='.' or decimal=','."
            )
        if ids and re.fullmatch("(grand )?totals?:?|sum|average|mean", last := next(reversed(ids)), re.I):
            raise ValueError(f"Row {numbers[-1]}, {last!r}, sums up the others. Remove it.")

        values = np.empty((len(numbers), len(columns)), np.float32)
        with np.errstate(over="ignore"):  # too large a number becomes infinity, which is refused later
            for i, (number, row) in enumerate(self.rows()):
                cells = [row[j] for j in columns]
                try:
                    values[i] = _plain(cells, mark)
                except (TypeError, ValueError, OverflowError):
                    parsed = [_parse(cell, mark or ".") for cell in cells]
                    if None in parsed:
                        j = columns[parsed.index(None)]
                        raise ValueError(
                            f"Row {number}, column {self.names[j]!r} holds {row[j]!r}; expected a number"
                            + (" with a decimal comma, like the others." if mark == "," else ".")
                        ) from None
                    values[i] = parsed
        return Table(values, [self.names[j] for j in columns], numbers), list(ids)


def _plain(cells: list[Any], mark: str | None) -> list[Any]:
    """The quick way, for a row of nothing but plain numbers."""
    text = _joined(cells)
    if "_" in text or (mark == "," and "." in text):  # Python would read 1_2 as 12
        raise ValueError
    return (
        [float(cell.replace(",", ".")) for cell in map(str, cells)]
        if mark == ","
        else list(map(float, cells))
    )


def _parse(cell: Any, mark: str) -> float | None:
    """A cell's number, NaN if it is blank, or None if it is neither."""
    if not isinstance(cell, str):
        try:
            return np.nan if cell is None else float(cell)
        except (TypeError, OverflowError):
            return None
    text = unicodedata.normalize("NFKC", cell).strip().casefold().replace("−", "-")
    if text in _BLANKS or text in WORDS:
        return WORDS.get(text, np.nan)
    if not _NUMBER[mark].fullmatch(text) or not re.match(r"\D*\d", text.partition("e")[0]):
        return None
    return float(re.sub(rf"[^-+\de{mark}]", "", text).replace(",", "."))


def _is_number(text: str) -> bool:
    return text.casefold() not in _BLANKS and any(_parse(text, mark) is not None for mark in ".,")


def _mostly_numbers(cells: list[str]) -> bool:
    numbers = [_is_number(cell) and not re.fullmatch("[a-zA-Z]", cell) for cell in cells if cell]
    return 2 * sum(numbers) >= len(numbers)


def _joined(cells: list[Any]) -> str:
    try:
        return "".join(cells)
    except TypeError:
        return "".join([cell for cell in cells if isinstance(cell, str)])


def _text(cell: Any) -> str:
    cell = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
    return "" if cell is None else unicodedata.normalize("NFC", str(cell)).strip().strip("\ufeff\u200b")


def _text_rows(path: Path, encoding: str) -> tuple[Rows, str]:
    def rows(separator: str) -> Iterator[tuple[int, list[Any]]]:
        with open(path, encoding=encoding, newline="") as file:
            reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
            try:
                for cells in reader:
                    if any(map(str.strip, cells)) and not cells[0].startswith(("sep=", "```")):
                        yield reader.line_num, cells
            except csv.Error as error:
                raise ValueError(f"Row {reader.line_num} is not a row of a text table ({error}).") from error

    def agreement(separator: str) -> int:
        """How many of the first rows split into the same number of cells."""
        try:
            widths = Counter(len(cells) for _, cells in islice(rows(separator), 30) if len(cells) > 1)
        except ValueError:  # under the wrong separator, a whole row is one overlong cell
            return 0
        return max(widths.values(), default=0)

    scores = {separator: agreement(separator) for separator in "\t;,|"}
    separator = max(scores, key=scores.__getitem__)
    separator = " " if scores[separator] < 2 and agreement(" ") > 1 else separator
    return lambda: rows(separator), separator


def _workbook_rows(path: Path, reading: Reading, sheet: Any) -> Rows:
    import openpyxl

    def read(computed: bool) -> dict[str, list[Any]]:
        with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
            pages: dict[str, list[Any]] = {}
            for page in openpyxl.load_workbook(file, read_only=True, data_only=computed).worksheets:
                page.reset_dimensions()  # some programs state a wrong size
                pages[page.title], size = [], 0
                for cells in page.iter_rows(values_only=True):
                    reading.check(size := size + 8 * len(cells))
                    pages[page.title].append(cells)
            return {title: rows for title, rows in pages.items() if any(any(map(_text, row)) for row in rows)}

    try:
        with zipfile.ZipFile(path) as archive:
            reading.check(sum(member.file_size for member in archive.infolist()))
        pages = read(computed=False)
        formulas = [
            (title, i, j)
            for title, rows in pages.items()
            for i, row in enumerate(rows)
            for j, cell in enumerate(row)
            if (cell[:1] == "=" if isinstance(cell, str) else hasattr(cell, "ref"))
        ]
        if formulas:  # if none has a stored result, they stay as text and are refused, not read as blanks
            results = read(computed=True)
            if any(title in results and results[title][i][j] is not None for title, i, j in formulas):
                pages = results
    except Exception as error:  # openpyxl raises nearly every kind
        if "max_bytes" in str(error):
            raise
        raise ValueError(f"It is damaged or not an Excel workbook ({error}).") from error
    tables = [
        title
        for title, rows in pages.items()
        if sum(sum(map(bool, map(_text, r))) > 1 for r in rows[:50]) > 1
    ]
    if sheet is None and len(tables) == 1:
        sheet = tables[0]
        reading.left_out(
            f"the sheets of {path.name} that hold no table", [key for key in pages if key != sheet]
        )
    if (sheet is None and len(pages) > 1) or (sheet is not None and sheet not in pages):
        raise ValueError(f"It has the sheets {listing(pages)}. Name one with sheet=.")
    page = next(iter(pages.values()), []) if sheet is None else pages[sheet]
    rows = [(number, cells) for number, cells in enumerate(page, 1) if any(map(_text, cells))]
    return lambda: ((number, list(cells)) for number, cells in rows)


def _frame_rows(frame: Any) -> Rows:
    def rows() -> Iterator[tuple[int, list[Any]]]:
        for start in range(0, len(frame), 256):
            block = frame.iloc[start : start + 256]
            cells = block.to_numpy(object, copy=True)
            cells[block.isna().to_numpy()] = None
            yield from enumerate(cells.tolist(), start)

    return rows
