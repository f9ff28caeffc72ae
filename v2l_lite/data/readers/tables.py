"""One table split by its columns, or a folder of tables joined on their ids."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import listing
from ..dataset import Dataset
from ..views import Views
from .common import Reading, choose_columns, naming, natural, select
from .sheet import Sheet, Table, to_dataset, with_labels

TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm")


def read_table(
    source: Any,
    reading: Reading,
    *,
    views: Any = None,
    labels: Any = None,
    fill: Any = None,
    id_column: Any = None,
    decimal: Any = None,
    encoding: Any = None,
    sheet: Any = None,
) -> Dataset:
    table = Sheet(source, reading, decimal, encoding, sheet)
    names = table.names
    if views is None and labels is None:
        raise ValueError(
            "Name the label columns with labels= (False if there are none), and group the others "
            f"with views=. The columns are {listing(names, 20)}."
        )
    index = None if isinstance(source, Path) else source.index
    if index is not None and any(isinstance(name, int) for name in source.columns):
        views, labels, id_column = _numbers_as_names([views, labels, id_column])
    if id_column is None:
        found = table.find_ids()
    else:
        found = [] if id_column is False else select(id_column, names, "id_column=")
        if len(found) > 1:
            raise ValueError(f"id_column={id_column!r} matches {len(found)} columns; expected one.")
    groups, picked = choose_columns(reading, names, views, labels, skip=found)
    columns = [j for group in (*groups.values(), picked) for j in group]
    key = found[0] if found and (id_column is not None or found[0] not in columns) else None
    numbers, ids = table.read(columns, key)
    if not ids and index is not None:
        if index.has_duplicates:
            twice = listing(index[index.duplicated()].unique())
            raise ValueError(f"Its index repeats {twice}. Call .reset_index(drop=True).")
        ids = list(index)
    unasked = views is None or "'*'" in repr(views)
    if unasked and id_column is None and key is None and 0 in columns and len(numbers.rows) > 4:
        first = numbers.values[:, columns.index(0)]
        if (first == np.round(first)).all() and (np.diff(first) > 0).all():
            raise ValueError(
                f"Column {names[0]!r} counts upwards, like an id. Pass id_column={names[0]!r}, or "
                "id_column=False to keep it as a feature."
            )
    place = {j: k for k, j in enumerate(columns)}
    tables = {title: numbers.take([place[j] for j in group]) for title, group in groups.items()}
    target = numbers.take([place[j] for j in picked]) if picked else None
    return to_dataset(tables, target, ids or None, fill, source.stem if index is None else "data")


def _numbers_as_names(spec: Any) -> Any:
    """As in pandas, a number means the column of that name in a DataFrame whose names are numbers."""
    if isinstance(spec, dict):
        return {name: _numbers_as_names(part) for name, part in spec.items()}
    if isinstance(spec, int | np.integer) and not isinstance(spec, bool):
        return str(spec)
    return list(map(_numbers_as_names, spec)) if np.iterable(spec) and not isinstance(spec, str) else spec


def read_tables(
    folder: Path,
    reading: Reading,
    *,
    views: Any = None,
    labels: Any = None,
    fill: Any = None,
    decimal: Any = None,
    encoding: Any = None,
    sheet: Any = None,
) -> Dataset:
    label_file, files = find_labels(folder, labels), view_files(folder, labels)
    if not files:
        raise ValueError(f"It holds no photos and no table of a view ({', '.join(TABLES)}).")
    stems = [file.stem.strip() for file in files]
    if views is None:
        others = [
            file.name for file in listed(folder) if file.is_file() and file.suffix.lower() not in TABLES
        ]
        reading.left_out("the files that are not tables", others)
    else:
        files = [files[j] for j in select(views, stems, "views=")]
    if twice := [file.name for file in files if stems.count(file.stem.strip()) > 1]:
        raise ValueError(f"{listing(twice)} stands for the same view as another file. Keep one.")

    target, ids = (
        (None, []) if label_file is None else read_labels(label_file, reading, decimal, encoding, sheet)
    )
    tables = {}
    for file in files:
        with naming(file):
            table, own = _read_keyed(file, reading, decimal, encoding, sheet)
            table.as_view(fill)
            rows = match_ids(own, ids)
            if ids and rows.max() < 0:
                raise ValueError(
                    f"None of its ids ({listing(own, 3)}) is among the others ({listing(ids, 3)}). "
                    "The first column of every table must hold the ids."
                )
        extra = [name for name, row in zip(own, rows, strict=True) if row < 0]
        if target is None:
            rows[rows < 0] = len(ids) + np.arange(len(extra))
            ids += extra
        else:
            reading.left_out(f"{len(extra)} row(s) of {file.name} whose ids the labels lack", extra)
        tables[file.stem.strip()] = table, rows
    reading.take(sum(4 * max(len(ids) - len(rows), 0) * len(table.names) for table, rows in tables.values()))
    arrays, columns = {}, {}
    for name in list(tables):
        table, rows = tables.pop(name)
        arrays[name], columns[name] = np.full((len(ids), len(table.names)), np.nan, np.float32), table.names
        arrays[name][rows[rows >= 0]] = table.values if rows.min() >= 0 else table.values[rows >= 0]
    content = Views(arrays, columns=columns, ids=ids, fill=fill)
    return with_labels(content, target, folder.resolve().name)


def listed(folder: Path) -> list[Path]:
    """A folder's entries, without those that Excel, macOS and Windows hide there, or a README."""
    skip = re.compile(r"\.|~\$|(__macosx|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.\w+)?)$", re.I)
    return sorted(
        (file for file in folder.iterdir() if not skip.match(file.name)), key=lambda f: natural(f.name)
    )


def view_files(folder: Path, labels: Any) -> list[Path]:
    label_file = find_labels(folder, labels)
    files = [file for file in listed(folder) if file.suffix.lower() in TABLES and not _is_labels(file)]
    return [file for file in files if label_file is None or not file.samefile(label_file)]


def _is_labels(file: Path) -> bool:
    return file.stem.strip().casefold() in ("labels", "label")


def find_labels(folder: Path, labels: Any) -> Path | None:
    if labels is False:
        return None
    if labels is None:
        files = [file for file in listed(folder) if _is_labels(file) and file.is_file()]
        if len(files) > 1:
            raise ValueError(f"It holds {listing(file.name for file in files)}. Name one with labels=.")
        return files[0] if files else None
    if not isinstance(labels, str | Path):
        raise ValueError(
            f"labels= is a {type(labels).__name__}; expected the path of a label table, or False."
        )
    for file in (folder / labels, Path(labels).expanduser()):
        if file.is_file():
            return file
    raise FileNotFoundError(f"There is no label table {str(labels)!r}, here or in {folder}.")


def read_labels(file: Path, reading: Reading, *options: Any) -> tuple[Table, list[str]]:
    with naming(file):
        table, ids = _read_keyed(file, reading, *options)
        table.as_labels()
    return table, ids


def _read_keyed(file: Path, reading: Reading, *options: Any) -> tuple[Table, list[str]]:
    sheet = Sheet(file, reading, *options)
    if len(sheet.names) < 2:
        raise ValueError(f"It has only the column {sheet.names[0]!r}; expected ids and at least one more.")
    keys = sheet.find_ids()
    if not keys and sheet.starts_with_fractions():
        raise ValueError(f"Column {sheet.names[0]!r} holds fractions; expected the ids. If so, name it 'id'.")
    keys = keys or [0]
    return sheet.read([j for j in range(len(sheet.names)) if j not in keys], keys[0])


def match_ids(found: list[str], ids: list[str]) -> np.ndarray:
    """Where each of `found` stands in `ids`, or -1.

    Spreadsheets turn 007 into 7, so letter case and leading zeros do not count, unless they tell ids apart.
    """

    def loose(name: str) -> str:
        return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", name.casefold())

    exact, keys = {name: i for i, name in enumerate(ids)}, [loose(name) for name in found]
    near = {loose(name): i for i, name in enumerate(ids)}
    times = Counter(keys) + Counter(map(loose, ids))
    pairs = zip(found, keys, strict=True)
    return np.array(
        [exact.get(name, near.get(key, -1) if times[key] == 2 else -1) for name, key in pairs], int
    )
