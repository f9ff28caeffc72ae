"""python -m v2l_lite demo [DATA], and python -m v2l_lite study NAME [DATA]"""

import argparse
import ast
import math
import shlex
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from . import Dataset, FrequencyBaseline, V2LClassifier, __version__, evaluate, load, split, studies

_STUDIES: dict[str, Any] = {
    "comparison": studies.comparison,
    "ablation": studies.ablation,
    "beta": studies.beta_tradeoff,
    "missing": studies.missing_rates,
    "relevance": studies.relevance,
}


def _demo(data: Dataset, options: argparse.Namespace) -> None:
    from matplotlib.figure import Figure

    from .teaching.plots import plot_relevance

    if data.folds is None:
        rates = {"missing_views": 0.5, "missing_labels": 0.5}
        if len(data.view_names) == 1 or not data.views.mask.all():
            rates["missing_views"] = 0  # there is no view to spare, or the data has gaps of its own
        rates |= _rates(options)
        train, val, test = split(data, rates["missing_views"], rates["missing_labels"], options.seed)
    else:
        train, val, test = split(data, fold=options.seed, **_rates(options))
    print(f"{data.name}: {len(data)} rows, {len(data.view_names)} views, {len(data.label_names)} labels")
    gaps = 1 - train.views.mask.mean(), np.isnan(train.labels).mean()
    print(f"Missing in training: {gaps[0]:.0%} of the views, {gaps[1]:.0%} of the labels")
    model = V2LClassifier().set_params(**(_settings(options) | {"random_state": options.seed}))
    results = {}
    for name, one in (("V2L", model), ("label frequency", FrequencyBaseline())):
        one.fit(train.views, train.labels, validation=(val.views, val.labels))
        results[name] = evaluate(test.labels, one.predict_proba(test.views))
    print(f"\nOn {len(test)} test rows (higher is better):\n{pd.DataFrame(results).T.round(3).to_string()}\n")

    row = int(test.views.mask.sum(axis=1).argmax())
    names = [
        f"{name} (true)" if y == 1 else name
        for name, y in zip(data.label_names, test.labels[row], strict=True)
    ]
    figure = Figure((7, 6), layout="constrained")
    relevance, mask = model.relevance(test.views[[row]])[0], test.views.mask[row]
    title = f"Which view counts for which label: test row {row}"
    plot_relevance(relevance, data.view_names, names, mask=mask, ax=figure.subplots(), title=title)
    figure.savefig(options.out, dpi=130)
    print(f"The relevance heat map is in {options.out}")


def _study(data: Dataset, options: argparse.Namespace, command: str) -> None:
    settings = _settings(options)
    chosen = {"variants": options.variants} if options.variants else {}
    if chosen and options.name != "ablation":
        raise ValueError("--variants belongs to the ablation study.")
    table = _STUDIES[options.name](
        data,
        settings=settings,
        seeds=options.seeds,
        empty_rows=options.empty_rows,
        cache=options.cache,
        n_jobs=options.jobs,
        **chosen,
        **_rates(options),
    )
    model = V2LClassifier().set_params(**settings)
    automatic = model._automatic(math.ceil(7 * len(data) / 10), data.views.widths, len(data.label_names))
    table.attrs = {
        "command": command,
        "seeds": options.seeds,
        "settings": {name: automatic.get(name) if x is None else x for name, x in model.get_params().items()},
        "versions": {"v2l_lite": __version__, "torch": torch.__version__},
    }
    out = options.out or Path(f"{options.name}.csv")
    studies.save_table(table, out)
    by = [
        name
        for name in table
        if name in ("model", "beta", "measure", "ranking", "entries") or "missing" in name
    ]
    values = {"relevance": ["value"], "beta": ["L_re", "L_consis", "AUC", "AP"]}.get(
        options.name, ["AP", "AUC"]
    )
    summary = pd.concat({value: studies.summarise(table, by, value) for value in values}, axis=1)
    print(summary.round(4).to_string())
    if by == ["model"] and len(summary) > 1:
        first = table["model"][0]
        print(f"\nAP minus that of {first}, paired, with 95% intervals:")
        print(studies.paired(table, first).round(4).to_string())
    print(f"\nEvery run is in {out}")


def _settings(options: argparse.Namespace) -> dict[str, Any]:
    if "random_state" in dict(options.set):
        raise ValueError("The seed of a fit is that of its split: use --seed, or --seeds in a study.")
    return (V2LClassifier.paper().get_params() if options.paper else {}) | dict(options.set)


def _rates(options: argparse.Namespace) -> dict[str, Any]:
    return {name: x for name, x in vars(options).items() if name.startswith("missing_") and x is not None}


def _assignment(text: str) -> tuple[str, Any]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, found {text!r}")
    try:
        return name, ast.literal_eval(value)
    except (SyntaxError, ValueError):
        return name, value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m v2l_lite", description="Try V2L, or run one of its studies."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="train once, print the metrics and draw a relevance heat map")
    demo.add_argument("--seed", type=int, default=0, help="the seed, or the fold of a fold file")
    demo.add_argument("--out", type=Path, default=Path("relevance.png"), help="the heat map's file")
    study = commands.add_parser("study", help="run a study over seeds; run it again to resume")
    study.add_argument("name", choices=_STUDIES)
    study.add_argument(
        "--seeds", type=int, nargs="+", default=[0, 1, 2, 3, 4], help="or folds of a fold file"
    )
    study.add_argument(
        "--variants", nargs="+", choices=studies.ABLATIONS, metavar="NAME", help="of the ablation"
    )
    study.add_argument("--out", type=Path, help="the table's file (default: NAME.csv)")
    study.add_argument(
        "--empty-rows", choices=["skip", "count"], default="skip", help="published tables count"
    )
    study.add_argument("--cache", default="v2l_runs", help="the folder for finished runs")
    study.add_argument("--jobs", type=int, help="fits at a time")
    for command, data in ((demo, "digits"), (study, "scenes")):
        command.add_argument("data", nargs="?", default=data, help=f"a name or a path (default: {data})")
        command.add_argument("--paper", action="store_true", help="start from the published settings; slow")
        command.add_argument("--folds", help="a fold file")
        command.add_argument("--missing-views", type=float, metavar="SHARE")
        command.add_argument("--missing-labels", type=float, metavar="SHARE")
        for flag, what in (("--set", "V2LClassifier, as in beta=0"), ("--load", "load(), as in shared=1")):
            help_ = f"an argument of {what}; may be repeated"
            command.add_argument(
                flag, type=_assignment, action="append", default=[], metavar="NAME=VALUE", help=help_
            )
    return parser


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    options = _parser().parse_args(arguments)
    try:
        if options.out and not options.out.parent.is_dir():  # better now than after the training
            raise OSError(f"Cannot write {options.out}: the folder {options.out.parent} does not exist.")
        data = load(options.data, **dict(options.load))
        data.folds = options.folds or data.folds
        if options.command == "demo":
            _demo(data, options)
        else:
            _study(data, options, f"python -m v2l_lite {shlex.join(arguments)}")
    except (FloatingPointError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        print("\nInterrupted." + " Run it again to resume." * (options.command == "study"), file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
