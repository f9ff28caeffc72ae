"""ARFF, dense or sparse, with the labels named by Mulan's XML file or counted by MEKA's -C."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from .._arrays import as_names, listing
from ..dataset import Dataset
from .common import WORDS, Reading, choose_columns, find_encoding
from .sheet import Table, to_dataset

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.I)


def read_arff(
    path: Path,
    reading: Reading,
    *,
    views: Any = None,
    labels: Any = None,
    fill: Any = None,
    encoding: Any = None,
) -> Dataset:
    reading.check(path.stat().st_size)
    encoding = encoding or find_encoding(path)
    lines = _lines(path, encoding)
    relation, names, kinds = _read_header(lines)
    line_numbers = [number for number, _ in lines]
    if not line_numbers:
        raise ValueError("It has no rows after @data.")
    if labels is None or (isinstance(labels, str | Path) and str(labels).lower().endswith(".xml")):
        labels = _find_labels(path, labels, relation, names)

    # A nominal attribute whose values are words is read as its value's position, and made one-hot below.
    text = [j for j, kind in enumerate(kinds) if kind == "string"]
    nominal = {j: kind for j, kind in enumerate(kinds) if isinstance(kind, list)}
    codes = {
        j: dict(zip(kind, _numbers(kind) or range(len(kind)), strict=True)) for j, kind in nominal.items()
    }
    classes = {j: kinds[j] for j in codes if _numbers(kinds[j]) is None}
    if len(classes.get(0, ())) >= max(len(line_numbers), 20) or names[0].casefold() == "id":
        text = sorted({0, *text})
    groups, picked = choose_columns(reading, names, views, labels, skip=text)
    if wrong := [names[j] for group in (*groups.values(), picked) for j in group if j in text]:
        raise ValueError(f"{listing(wrong)} holds text or ids; expected numbers.")
    reading.take(4 * len(line_numbers) * (len(names) + sum(map(len, classes.values()))))

    # In a sparse row, an attribute that is left out has 0 or, if nominal, its first value.
    values = np.zeros((len(line_numbers), len(names)), np.float32)
    for j in codes:
        values[:, j] = codes[j][kinds[j][0]]
    ids = [kinds[0][0] if text[:1] == [0] and 0 in codes else "0"] * len(values)
    rows = (line for line in _lines(path, encoding) if line[0] >= line_numbers[0])
    skip = set(text)
    for i, (number, line) in enumerate(rows):
        columns, row = [], []
        for j, cell in _cells(line, number, len(names)):
            if j in skip:
                ids[i] = _unquote(cell) if j == text[0] else ids[i]
                continue
            try:
                row.append(np.nan if cell == "?" else codes[j][_unquote(cell)] if j in codes else float(cell))
            except (KeyError, ValueError):
                expected = f"one of {listing(kinds[j])}" if j in codes else "a number"
                raise ValueError(
                    f"Line {number}, column {names[j]!r} holds {cell!r}; expected {expected}."
                ) from None
            columns.append(j)
        with np.errstate(over="ignore"):
            values[i, columns] = row

    def table(group: list[int]) -> Table:
        block, headers = values.take(group, axis=1), []
        for j in group:
            headers += [f"{names[j]}={value}" for value in classes[j]] if j in classes else [names[j]]
        if classes.keys() & group:
            parts = (values[:, [j]] for j in group)
            block = np.hstack(
                [
                    _one_hot(x, len(classes[j])) if j in classes else x
                    for j, x in zip(group, parts, strict=True)
                ]
            )
        return Table(block, headers, line_numbers, "Line")

    keyed = bool(text) and len(set(ids)) == len(ids)  # the first text is the id, if no two rows share it
    reading.left_out("the attributes that hold text", [names[j] for j in text[keyed:]])
    tables = {name: table(group) for name, group in groups.items()}
    return to_dataset(tables, table(picked) if picked else None, ids if keyed else None, fill, path.stem)


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    with open(path, encoding=encoding) as file:
        for number, line in enumerate(map(str.strip, file), 1):
            if line and not line.startswith("%"):
                yield number, line


def _read_header(lines: Iterator[tuple[int, str]]) -> tuple[str, list[str], list[Any]]:
    """The relation, the attributes' names and their kinds: "numeric", "string" or a list of values."""
    relation = ""
    names: list[str] = []
    kinds: list[Any] = []
    for number, line in lines:
        if line.lower().startswith("@relation"):
            relation = line
        elif line.lower().startswith("@data") and names:
            return relation, as_names(names, len(names), "attributes"), kinds
        elif match := _ATTRIBUTE.fullmatch(line):
            names.append(_unquote(match[1]))
            kind = _uncomment(match[2])
            if kind.startswith("{") and kind.endswith("}"):
                kinds.append([_unquote(value) for value in _split(kind[1:-1])])
            elif re.match("numeric|real|integer|string|date", kind, re.I):
                kinds.append("string" if kind[0] in "sSdD" else "numeric")
            else:
                raise ValueError(f"Line {number} has the type {kind!r}; expected numeric, nominal or string.")
        else:
            raise ValueError(f"Line {number} is {line[:40]!r}; expected @relation, @attribute or @data.")
    raise ValueError("It has no @data line, so it is cut off or not an ARFF file.")


def _cells(line: str, number: int, width: int) -> list[tuple[int, str]]:
    """A row's (column, text) pairs."""
    line = _uncomment(line)
    if not line.startswith("{"):
        cells = _split(line)
        if len(cells) != width:
            raise ValueError(f"Line {number} has {len(cells)} values; expected {width}, one per attribute.")
        return list(enumerate(cells))
    entries = [entry.split(None, 1) for entry in _split(line[1:-1])] if line[1:-1].strip() else []
    pairs = [(int(entry[0]), entry[1]) for entry in entries if len(entry) == 2 and entry[0].isdecimal()]
    if not line.endswith("}") or len({j for j, _ in pairs if j < width}) != len(entries):
        raise ValueError(
            f"Line {number} is not a sparse row {{index value, ...}} with distinct indices below {width}."
        )
    return pairs


def _find_labels(path: Path, xml: Any, relation: str, names: list[str]) -> list[int]:
    if xml is None:
        stems = (path.stem.casefold(), re.sub(r"[-_.](train|test|val)\w*$", "", path.stem.casefold()))
        beside = {file.name.casefold(): file for file in path.parent.iterdir()}
        xml = next((beside[f"{stem}.xml"] for stem in stems if f"{stem}.xml" in beside), None)
    if xml is not None:
        xml = (
            path.parent / xml
            if (path.parent / xml).exists() and not Path(xml).exists()
            else Path(xml).expanduser()
        )
        try:
            nodes = ElementTree.parse(xml).iter()
        except (ElementTree.ParseError, LookupError) as error:
            raise ValueError(f"Its label file {xml} is not valid XML ({error}).") from error
        wanted = {node.get("name", "") for node in nodes if node.tag.rpartition("}")[2] == "label"}
        wanted = {name if name in names else _unquote(name) for name in wanted}
        if not wanted or wanted - set(names):
            raise ValueError(
                f"{xml} names {listing(wanted - set(names)) or 'no labels'}; expected attributes."
            )
        return [j for j, name in enumerate(names) if name in wanted]
    # A filter that has moved the columns leaves its name in the relation, and the old count with it.
    match = re.search(r"[\s:]-[Cc]\s+(-?\d+)", relation.partition("weka.filters")[0])
    if match and 0 < abs(count := int(match[1])) < len(names) and not re.search("Remove|Reorder", relation):
        return list(range(count) if count > 0 else range(len(names) + count, len(names)))
    raise ValueError(
        f"Cannot tell which attributes are the labels: there is no {path.stem}.xml beside it and no "
        "reliable -C in its @relation. Pass labels= (an XML file, names, a pattern, positions, or False for "
        f"none). The last attributes are {listing(names[-8:])}."
    )


def _numbers(values: list[str]) -> list[Any] | None:
    """A nominal attribute's values as numbers, if they are numbers or yes and no."""
    numbers = [float(x) if re.fullmatch(r"[-+]?\d+(\.\d+)?", x) else WORDS.get(x.casefold()) for x in values]
    return numbers if len(set(numbers) - {None}) == len(values) else None


def _one_hot(column: np.ndarray, count: int) -> np.ndarray:
    return np.where(np.isnan(column), np.float32("nan"), column == np.arange(count))


def _split(text: str) -> list[str]:
    if "'" in text or '"' in text:
        return [cell.strip() for cell in re.findall(rf"((?:{_QUOTED}|[^,])*+),", text + ",")]
    return [cell.strip() for cell in text.split("," if "," in text else "\t")]


def _uncomment(line: str) -> str:
    return re.sub(rf"({_QUOTED})|%.*", r"\1", line).strip() if "%" in line else line


def _unquote(text: str) -> str:
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if quoted else text
