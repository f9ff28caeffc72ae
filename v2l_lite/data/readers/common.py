"""What every reader shares: the memory limit, messages that name the file, and the choice of columns."""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import listing

MAX_BYTES = 8e9
WORDS = dict.fromkeys(["yes", "y", "true", "t"], 1.0) | dict.fromkeys(["no", "n", "false", "f"], 0.0)


@dataclass
class Reading:
    """One call of `load`: the memory it may still take, and what it has left out."""

    max_bytes: float = MAX_BYTES
    taken: float = 0
    notes: list[str] = field(default_factory=list)

    def check(self, size: float) -> None:
        if self.taken + size > self.max_bytes:
            raise ValueError(
                f"Reading it would take at least {self.taken + size:,.0f} bytes of memory, over the limit "
                f"of {self.max_bytes:,.0f}. If you have the memory, raise max_bytes=."
            )

    def take(self, size: float) -> None:
        self.check(size)
        self.taken += size

    def left_out(self, what: str, names: list[Any]) -> None:
        if names:
            self.notes.append(f"Left out {what}: {listing(names)}.")


@contextmanager
def naming(source: Any) -> Iterator[None]:
    """Put the file's name before the message of any ValueError."""
    try:
        yield
    except ValueError as error:
        if str(error).startswith(str(source)):
            raise
        raise ValueError(f"{source}: {error}") from error.__cause__


def find_encoding(path: Path) -> str:
    """UTF-16 or UTF-8 where the bytes say so, else the Western encoding of Windows."""
    with open(path, "rb") as file:
        start = file.read(64)
        if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            return "utf-32" if start.startswith(codecs.BOM_UTF32_LE) else "utf-16"
        if start.count(0) > len(start) / 4:
            return "utf-16-be" if start.index(b"\0") % 2 == 0 else "utf-16-le"
        for encoding in ("utf-8-sig", "cp1252"):
            file.seek(0)
            decoder = codecs.getincrementaldecoder(encoding)()
            try:
                while block := file.read(1 << 16):
                    decoder.decode(block)
                decoder.decode(b"", final=True)
                return encoding
            except UnicodeDecodeError:
                continue
    raise ValueError("The text is in neither UTF-8, UTF-16 nor Windows-1252. Name it with encoding=.")


def select(spec: Any, names: list[str], what: str, skip: Any = ()) -> list[int]:
    """The positions that a name, a pattern, a position, a slice or a list of these stands for."""
    if isinstance(spec, slice) and not isinstance(spec.start, str) and not isinstance(spec.stop, str):
        found = list(range(len(names))[spec])
    elif isinstance(spec, int | np.integer) and not isinstance(spec, bool):
        found = [int(spec) % len(names)] if -len(names) <= spec < len(names) else []
    elif isinstance(spec, re.Pattern):
        found = [j for j, name in enumerate(names) if spec.search(name) and j not in skip]
    elif isinstance(spec, str):
        key = spec.strip().casefold()
        found = [names.index(spec)] if spec in names else []
        found = found or [j for j, name in enumerate(names) if name.casefold() == key]
        found = found or [
            j for j, name in enumerate(names) if fnmatchcase(name.casefold(), key) and j not in skip
        ]
    elif hasattr(spec, "__iter__") and not isinstance(spec, Mapping | set):
        position = {name: j for j, name in enumerate(names)}  # keeps a long list of names linear
        found = []
        for part in spec:
            exact = isinstance(part, str) and part in position
            found += [position[part]] if exact else select(part, names, what, skip)
    else:
        raise ValueError(f"{what} is {spec!r}; expected a name, a pattern, a position or a list of these.")
    if not found:
        raise ValueError(f"{what} asks for {spec!r}, which matches none of {listing(names, 12)}.")
    return list(dict.fromkeys(found))


def choose_columns(
    reading: Reading, names: list[str], views: Any, labels: Any, skip: Any = ()
) -> tuple[dict[str, list[int]], list[int]]:
    """Each view's columns and the label columns. No pattern takes a column in `skip`, such as the ids."""
    label_columns = [] if labels is None or labels is False else select(labels, names, "labels=", skip)
    owner = dict.fromkeys(label_columns, "the labels")
    skip = {*skip, *owner}
    if isinstance(views, list | tuple) and not all(_is_one_column(part, names) for part in views):
        titles = [part.strip("*?_-. ") if isinstance(part, str) else "" for part in views]
        distinct = all(titles) and len(set(titles)) == len(titles)
        views = {titles[v] if distinct else f"view {v}": part for v, part in enumerate(views)}
    elif not isinstance(views, Mapping):
        views = {"features": "*" if views is None else views}
    chosen: dict[str, list[int]] = {}
    rest = {name for name, spec in views.items() if isinstance(spec, str) and spec == "*"}
    for name in sorted(views, key=lambda name: name in rest):  # "*" takes what the others leave
        if name in rest:
            chosen[name] = [j for j in range(len(names)) if j not in owner and j not in skip]
        else:
            chosen[name] = select(views[name], names, f"View {name!r}", skip)
        for j in chosen[name]:
            if j in owner:
                raise ValueError(f"Column {names[j]!r} is in both {owner[j]} and view {name!r}.")
            owner[j] = f"view {name!r}"
    unused = [name for j, name in enumerate(names) if j not in owner and j not in skip]
    reading.left_out("the columns that neither views= nor labels= names", unused)
    return {name: chosen[name] for name in views}, label_columns


def _is_one_column(spec: Any, names: list[str]) -> bool:
    if isinstance(spec, str):
        return not set(spec) & set("*?[") or spec in names
    return isinstance(spec, int | np.integer)


def natural(name: str) -> list[Any]:
    """A sort key that puts X2 before X10."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split(r"(\d+)", name.casefold()))]
