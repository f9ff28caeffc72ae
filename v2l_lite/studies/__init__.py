"""The paper's studies. Each returns a tidy table, with one row per fit or per measurement.

All take a `Dataset` and these options:

seeds: a seed fixes the split, what is hidden and the fit. Where `data.folds` is set, it is the fold.
missing_views, missing_labels: by default 0.5 each. A fold file fixes them itself.
empty_rows: as in `evaluate`; "count" is the rule of published tables.
cache: the folder for finished runs, by default "v2l_runs"; None keeps nothing. A run is reused only for the
    same data, settings and code.
progress, n_jobs: a progress bar, and joblib's workers. `joblib.parallel_config` chooses a cluster.

`settings` are arguments of `V2LClassifier`, which a study starts from.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..baselines import FrequencyBaseline, LogisticBaseline, MLPBaseline
from ..data.dataset import Dataset
from ..estimator import V2LClassifier
from ..metrics import _check_empty_rows
from ._measures import hiding_costs, relevance_report, relevance_rows, relevance_variation, view_rankings
from ._runs import Run, metric_rows, perform
from ._tables import paired, read_table, save_table, stored, summarise

__all__ = [
    "ABLATIONS",
    "ablation",
    "beta_tradeoff",
    "compare",
    "comparison",
    "hiding_costs",
    "missing_rates",
    "paired",
    "read_table",
    "relevance",
    "relevance_report",
    "relevance_variation",
    "save_table",
    "stored",
    "summarise",
    "view_rankings",
]

Settings = Mapping[str, Any] | None
ABLATIONS: dict[str, dict[str, Any]] = {
    "full": {},
    "no L_re": {"re_weight": 0},
    "no L_consis": {"beta": 0},
    "no L_intra": {"sigma": 0},
    "no L_cross": {"gamma": 0},
    "no L_rele": {"rele_weight": 0},
    "no L_ib or L_post": {"re_weight": 0, "beta": 0, "sigma": 0, "gamma": 0},
    "mid fusion only": {"omega": 0},
    "late fusion only": {"omega": 1},
    "uniform B": {"perception": "uniform"},
    "static B": {"perception": "static"},
    "paper's f_act": {"perception": "active"},
    "joint decoding": {"decode_from": "joint"},
    "standard scaling": {"scaling": "standard"},
}


def compare(data: Dataset, models: Mapping[str, Any], **options: Any) -> pd.DataFrame:
    """The test metrics of any unfitted models, given as name -> estimator, on the same splits."""
    return _study(data, [({"model": name}, model) for name, model in models.items()], **options)


def comparison(data: Dataset, settings: Settings = None, **options: Any) -> pd.DataFrame:
    """V2L and the three baselines."""
    return compare(data, _contestants(settings) | {"frequency": FrequencyBaseline()}, **options)


def ablation(
    data: Dataset, variants: Iterable[str] = ABLATIONS, settings: Settings = None, **options: Any
) -> pd.DataFrame:
    """V2L with one part changed at a time. `variants` are keys of `ABLATIONS`."""
    variants = list(variants)
    if unknown := [name for name in variants if name not in ABLATIONS]:
        raise ValueError(f"There is no variant {unknown[0]!r}; expected some of {list(ABLATIONS)}.")
    return compare(data, {name: _v2l(settings, **ABLATIONS[name]) for name in variants}, **options)


def beta_tradeoff(
    data: Dataset, betas: Iterable[float] = (0, 0.1, 1, 10, 100), settings: Settings = None, **options: Any
) -> pd.DataFrame:
    """The paper's Fig. 7: L_re, L_consis and the metrics as the weight of consistency grows."""
    return _study(data, [({"beta": beta}, _v2l(settings, beta=beta)) for beta in betas], **options)


def missing_rates(
    data: Dataset, rates: Iterable[float] | None = None, settings: Settings = None, **options: Any
) -> pd.DataFrame:
    """V2L and the trained baselines on complete data, and as one rate moves while the other stays.

    rates: by default 0, 0.25, 0.5 and 0.75, for views as far as their number allows.
    """
    if data.folds is not None:
        raise ValueError("A fold file fixes the missing rates. Set data.folds = None to draw others.")
    highest = 1 - 1 / len(data.view_names)
    views, labels = options.pop("missing_views", min(0.5, highest)), options.pop("missing_labels", 0.5)
    label_rates = [0, 0.25, 0.5, 0.75] if rates is None else list(rates)
    view_rates = [rate for rate in label_rates if rates is not None or rate <= highest]
    pairs = [(0, 0), *((rate, labels) for rate in view_rates), *((views, rate) for rate in label_rates)]
    cases = [
        ({"model": name, "missing_views": float(p), "missing_labels": float(q)}, model)
        for p, q in dict.fromkeys(pairs)
        for name, model in _contestants(settings).items()
    ]
    return _study(data, cases, **options)


def relevance(data: Dataset, settings: Settings = None, **options: Any) -> pd.DataFrame:
    """`relevance_variation` and `relevance_report` on the test rows. By default nothing is hidden."""
    complete: dict[str, Any] = {"missing_views": 0, "missing_labels": 0} if data.folds is None else {}
    return _study(data, [({}, _v2l(settings))], relevance_rows, **(complete | options))


def _v2l(settings: Settings, **changes: Any) -> V2LClassifier:
    return V2LClassifier().set_params(**{**(settings or {}), **changes})


def _contestants(settings: Settings) -> dict[str, Any]:
    return {"V2L": _v2l(settings), "MLP": MLPBaseline(), "logistic": LogisticBaseline()}


def _study(
    data: Dataset,
    cases: list[tuple[dict[str, Any], Any]],
    measure: Any = metric_rows,
    /,
    *,
    seeds: Iterable[int] = range(5),
    missing_views: float | None = None,
    missing_labels: float | None = None,
    empty_rows: str = "skip",
    cache: str | Path | None = "v2l_runs",
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Every case, a pair (tags, model), under every seed. A case's tags may set its missing rates."""
    if not isinstance(data, Dataset) or data.labels is None:
        raise ValueError("A study needs a Dataset with labels, such as load('scenes').")
    _check_empty_rows(empty_rows)
    seeds = [int(seed) for seed in seeds]
    if len(set(seeds)) < len(seeds):
        raise ValueError(f"The seeds {seeds} repeat, which would count one run twice.")
    rates = {"missing_views": missing_views, "missing_labels": missing_labels}
    usual = {"missing_views": 0.5 if len(data.view_names) > 1 else 0, "missing_labels": 0.5}
    for name, rate in rates.items():
        rates[name] = float((usual[name] if data.folds is None else 0) if rate is None else rate)
    runs = [
        Run(
            tags,
            model,
            seed,
            {name: tags.get(name, rate) for name, rate in rates.items()},
            measure,
            empty_rows,
        )
        for seed in seeds
        for tags, model in cases
    ]
    return perform(data, runs, cache, progress, n_jobs)
