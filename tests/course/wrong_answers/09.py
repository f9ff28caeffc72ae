def interval(half):
    return (
        f"def interval(a, b):\n    d = b - a\n    half = {half}\n    return d.mean() - half, d.mean() + half"
    )


WRONG = {
    "09.1": [
        (interval("1.96 * stats.sem(d)"), "1.96 is too small"),
        (interval("stats.t.ppf(0.975, len(d) - 1) * d.std() / np.sqrt(len(d))"), "ddof=1"),
        (interval("stats.t.ppf(0.975, len(d) - 1) * np.hypot(stats.sem(a), stats.sem(b))"), "pairing"),
        (interval("stats.t.ppf(0.975, len(d) - 1) * stats.sem(d)"), "either score is NaN"),
    ],
    "09.2": [
        ("def false_alarm(k, level): return k * (1 - level)", "expected number"),
        ("def false_alarm(k, level): return level**k", "no false alarm"),
    ],
    "09.3": [
        ("def advice(low, high, margin): return 'switch' if low > 0 else 'stay'", "too small"),
        ("def advice(low, high, margin): return 'switch' if low + high > 2 * margin else 'stay'", "its ends"),
    ],
}
