LOSS = "-(y * np.log(p) + (1 - y) * np.log(1 - p))"
WRONG = {
    "01.1": [
        (f"def masked_bce(p, y): return ({LOSS} * ~np.isnan(y)).sum() / 3", "0 * NaN"),
        (f"def masked_bce(p, y):\n    y = np.nan_to_num(y)\n    return ({LOSS}).mean()", "as 0"),
        (f"def masked_bce(p, y): return np.nansum({LOSS}) / y.size", "not by n * c"),
        (f"def masked_bce(p, y): return np.nansum({LOSS}) / (~np.isnan(y)).sum()", "return 0"),
    ],
    "01.2": [
        ("def vote(o, w): return np.nansum(o * w, axis=2) / w.sum(axis=1)", "denominator"),
        ("def vote(o, w): return np.nanmean(o * w, axis=2)", "not by their number"),
    ],
    "01.3": [
        ("probabilities = [0.4, 0.3, 0.2, 0.1, 0.0]", "can go lower"),
        ("probabilities = [0.1, 0.1, 0.9, 0.9, 0.9]", "must beat"),
    ],
    "01.4": [
        ("def learnt_probability(pi, a, b): return pi * a", "unknown as 0"),
        ("def learnt_probability(pi, a, b): return pi", "both rates are equal"),
    ],
}
