import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import coverage_error, label_ranking_average_precision_score, label_ranking_loss

from v2l_lite import evaluate

NAN = np.nan


def by_loops(labels, scores):
    """The definitions, one row and one label at a time. Rows without a positive are skipped."""
    rows, right, ranks = [], [], {0: [], 1: []}
    for y, s in zip(labels, scores, strict=True):
        known = [j for j in range(len(y)) if not np.isnan(y[j])]
        rank = {j: sum(s[k] >= s[j] for k in known) for j in known}
        positives, negatives = [j for j in known if y[j] == 1], [j for j in known if y[j] == 0]
        right += [(s[j] > 0.5) == y[j] for j in known]
        for j in known:
            ranks[y[j]].append(rank[j])
        if positives:
            precision = np.mean([sum(rank[k] <= rank[j] for k in positives) / rank[j] for j in positives])
            misordered = np.mean([s[k] >= s[j] for j in positives for k in negatives] or [0])
            top = all(y[j] == 1 for j in known if s[j] == max(s[known]))
            rows.append(
                [precision, 1 - misordered, top, 1 - (max(rank[j] for j in positives) - 1) / len(known)]
            )
    fpr, tpr = ([np.mean(np.array(ranks[y]) <= k + 1) for k in range(labels.shape[1])] for y in (0, 1))
    result = dict(zip(["AP", "1-RL", "1-OE", "1-Cov"], np.mean(rows, axis=0), strict=True))
    return result | {"1-HL": np.mean(right), "AUC": np.trapezoid(tpr, fpr) / (fpr[-1] - fpr[0])}


@pytest.mark.parametrize("case", json.loads(Path(__file__).with_name("metric_cases.json").read_text()))
def test_reference_values_under_the_published_rule(case):
    assert evaluate(case["labels"], case["scores"], empty_rows="count") == pytest.approx(case["expected"])


@pytest.mark.parametrize("seed", range(10))
def test_ties_unknown_labels_and_empty_rows_against_loops(seed):
    rng = np.random.default_rng(seed)
    labels = np.where(rng.random((30, 6)) < 0.3, NAN, rng.random((30, 6)) < 0.3)
    scores = rng.integers(0, 5, (30, 6)) / 4
    assert evaluate(labels, scores) == pytest.approx(by_loops(labels, scores))


def test_against_scikit_learn():
    rng = np.random.default_rng(0)
    labels, scores = rng.random((50, 8)) < 0.3, rng.random((50, 8)).round(1)
    labels[:, 0], labels[:, 1] = True, False
    found = evaluate(labels, scores)
    assert found["AP"] == pytest.approx(label_ranking_average_precision_score(labels, scores))
    assert found["1-RL"] == pytest.approx(1 - label_ranking_loss(labels, scores))
    assert found["1-Cov"] == pytest.approx(1 - (coverage_error(labels, scores) - 1) / 8)


def test_worked_cases():
    assert evaluate([[1, 0, 0, 0]], [[0.5] * 4])["AP"] == 1 / 4  # a tie takes its worst rank
    assert evaluate([[NAN, 1, 0]], [[0.9, 0.5, 0.1]])["AP"] == 1  # an unknown label outranks nothing
    labels, scores = [[1, 0], [0, 0]], [[0.9, 0.1], [0.2, 0.1]]
    assert evaluate(labels, scores)["AP"] == 1 and evaluate(labels, scores, "count")["AP"] == 0.5
    single = evaluate([[1], [0]], [[0.9], [0.8]])
    assert single.pop("1-HL") == 0.5 and np.isnan(list(single.values())).all()


def test_bad_scores_are_refused():
    with pytest.raises(ValueError, match="row 0, column 1 is nan"):
        evaluate([[1, 0]], [[0.3, NAN]])
    with pytest.raises(ValueError, match=r"shape \(2, 1\)"):
        evaluate([[1, 0]], [[0.3], [0.2]])
