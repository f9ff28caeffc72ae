"""Right answers written another way, and mistakes as (part of the solution, what replaces it)."""

import numpy as np
import pandas as pd

import v2l_lite as v2l

MISTAKES = {
    "q1": {
        "the rate drifts": ("offsets + push", "special.logit(rate) + push"),
        "columns standardised together": ("cause.std(0)", "cause.std()"),
    },
    "q2": {
        "True for hidden": (">= chances[empty]", "<= chances[empty] + 1e-3"),
        "a view given back, not drawn again": (
            "rng.random(chances[empty].shape) >= chances[empty]",
            "(rng.random(chances.shape) >= chances)[empty]\n        mask[~mask.any(1), 0] = True",
        ),
        "columns shuffled apart": ("permutation(mask)", "permuted(mask, axis=0)"),
    },
    "q3": {"unknown taken for negative": ("np.asarray(train_labels)", "np.nan_to_num(train_labels)")},
    "q4": {
        "scored on validation rows": ("test.views, test.labels", "val.views, val.labels"),
        "one split for all seeds": ("seed=seed", "seed=0"),
        "mask ignored": (", view_mask=make_mask(seed)", ""),
    },
    "q5": {
        "holes taken for 0": (".dropna()", ".fillna(0)"),
        "any hole drops the seed": (".sort_index()", ".dropna()"),
    },
    "q6": {
        "one-sided": ("np.abs(signs @ differences)", "(signs @ differences)"),
        "strictly further": (">= distances[0] - 1e-12", "> distances[0]"),
        "rounding splits ties": (" - 1e-12", ""),
    },
}


def hiding_chances(cause, rate, strength):
    push = strength * (cause - cause.mean(0)) / (cause.std(0) + 1e-12)
    a = np.zeros(cause.shape[1])
    for step in 50 * 0.5 ** np.arange(25):
        chances = 1 / (1 + np.exp(-a - push))
        a += step * np.sign(rate - chances.mean(0))
    return chances


def draw_mask(chances, seed):
    rng, rows = np.random.RandomState(seed), []
    for row in chances:
        while (hidden := rng.binomial(1, row)).all():
            pass
        rows.append(hidden == 0)
    return np.array(rows)


def matched_control(mask, seed):
    return pd.DataFrame(mask).sample(frac=1, random_state=seed).to_numpy()


def predict_from_gaps(train_mask, train_labels, test_mask, smoothing=5.0):
    labels = pd.DataFrame(train_labels)
    groups, wanted = labels.groupby([str(row) for row in train_mask]), [str(row) for row in test_mask]
    positives, known = (x.reindex(wanted, fill_value=0) for x in (groups.sum(), groups.count()))
    return ((positives + smoothing * labels.mean()) / (known + smoothing)).to_numpy()


def run_study(data, conditions, models, seeds):
    def one(model, condition, seed):
        train, val, test = v2l.split(data, 0, 0.5, seed, view_mask=conditions[condition](seed))
        fitted = models[model](seed)
        fitted.fit(train.views, train.labels, (val.views, val.labels))
        return {
            "AP": fitted.score(test.views, test.labels),
            "model": model,
            "condition": condition,
            "seed": seed,
        }

    return pd.DataFrame([one(m, c, s) for m in models for c in conditions for s in seeds])


def interaction(table, models, conditions):
    rows = table[table["model"].isin(models) & table["condition"].isin(conditions)]
    signed = rows["AP"].where(
        (rows["model"] == models[0]) == (rows["condition"] == conditions[0]), -rows["AP"]
    )
    return signed.groupby(rows["seed"]).sum(min_count=4).dropna().tolist()


def sign_flip_p(differences):
    sums = np.zeros(1)
    for x in differences:
        sums = np.concatenate([sums + x, sums - x])
    return float(np.mean(np.abs(sums).round(10) >= np.abs(sums[0]).round(10)))
