LOAD = "def read_clinic(t): return v2l.load({}, views={{'blood': 'lab_*', 'body': {}}}, labels='has_*')"
COST = "def best_threshold(p, y, k, ts): return min({})"
WRONG = {
    "10.1": [
        (LOAD.format("t", "'*'"), "leaks the label"),
        (LOAD.format("t", "'height'"), "should have the columns"),
        (LOAD.format("t.dropna()", "['height', 'weight']"), "Keep every patient"),
    ],
    "10.2": [
        ("def split_by_group(g, t): return ~np.isin(g, t), np.isin(g, t)", "not a mask"),
        ("def split_by_group(g, t): return np.arange(len(g)), np.flatnonzero(np.isin(g, t))", "as well"),
    ],
    "10.3": [
        (COST.format("ts, key=lambda t: (p[y != 1] > t).sum() + k * (p[y == 1] <= t).sum()"), "unknown"),
        (COST.format("(p[y == 0] > t).sum() + k * (p[y == 1] <= t).sum() for t in ts"), "not its cost"),
    ],
}
