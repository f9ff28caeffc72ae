"""Result tables: means with standard errors, paired differences, and files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import stats

from .._files import atomic_write

_STORED = Path(__file__).with_name("tables")
_FORMAT_VERSION = 1


def summarise(table: pd.DataFrame, by: str | Sequence[str], value: str = "AP") -> pd.DataFrame:
    """The mean of `value` over seeds, its standard error and the number of seeds, for each group."""
    by = [by] if isinstance(by, str) else list(by)
    _check_one_row_per_seed(table, by)
    return table.groupby(by, sort=False)[value].agg(mean="mean", se="sem", n="count")


def paired(table: pd.DataFrame, reference: Any, by: str = "model", value: str = "AP") -> pd.DataFrame:
    """Each group minus `reference`, seed by seed: the mean, its standard error and a 95% t interval.

    Pairing removes the luck of the split. Splits of one dataset share rows, so the interval speaks of
    new splits of these rows, not of new data.
    """
    _check_one_row_per_seed(table, [by])
    wide = table.pivot(index="seed", columns=by, values=value)[table[by].unique()]
    if reference not in wide:
        raise ValueError(f"There is no {by} {reference!r}; found {list(wide)}.")
    gaps = wide.drop(columns=[reference]).sub(wide[reference], axis=0)
    mean, se, n = gaps.mean(), gaps.sem(), gaps.count()
    half = se * stats.t.ppf(0.975, n - 1)
    return pd.DataFrame({"difference": mean, "se": se, "low": mean - half, "high": mean + half, "n": n})


def _check_one_row_per_seed(table: pd.DataFrame, by: list[str]) -> None:
    if table.duplicated([*by, "seed"]).any():
        raise ValueError(
            f"A seed has several rows with the same {' and '.join(by)}, which would be pooled as if they "
            "were repeats. Select one dataset and setting first, or group by more columns."
        )


def save_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write a CSV whose first line, a comment, holds the format version and `table.attrs`."""
    note = json.dumps({"version": _FORMAT_VERSION, **table.attrs})
    with atomic_write(path) as file:
        file.write(
            f"# {note}\n{table.to_csv(index=False, float_format='%.6g', lineterminator=chr(10))}".encode()
        )


def read_table(path: str | Path) -> pd.DataFrame:
    """A table from `save_table`. Its `attrs` hold the command and the settings that made it."""
    with open(Path(path).expanduser(), encoding="utf-8-sig") as file:
        try:
            note = json.loads(file.readline().removeprefix("# "))
            version = int(note.pop("version"))
            names = dict.fromkeys(("data", "model"), str)
            table = pd.read_csv(file, dtype=names, keep_default_na=False, na_values=[""])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a study table as v2l_lite writes them ({error}).") from error
    if version > _FORMAT_VERSION:
        raise ValueError(f"{path} has the newer format version {version}. Upgrade v2l_lite.")
    table.attrs = note
    return table


def stored(name: str) -> pd.DataFrame:
    """A table that ships with the package, such as "ablation_scenes_shared0". See its `attrs["command"]`."""
    names = sorted(path.stem for path in _STORED.glob("*.csv"))
    if name not in names:
        raise ValueError(f"There is no stored table {name!r}; the tables are {', '.join(names)}.")
    return read_table(_STORED / f"{name}.csv")
