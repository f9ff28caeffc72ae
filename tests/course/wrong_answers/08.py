WRONG = {
    "08.1": [
        ("def moved(B): return np.abs(B - B.mean(axis=0)).sum(axis=2).mean(axis=1)", "counted twice"),
        ("def moved(B): return (B - B.mean(axis=0)).sum(axis=2).mean(axis=1) / 2", "absolute values"),
        ("def moved(B): return np.abs(B - B.mean(axis=(0, 1))).sum(axis=2).mean(axis=1) / 2", "rows only"),
    ],
    "08.2": [
        ("def chance_mass(s, mask): return mask / mask.shape[1] @ s.T", "that the row has"),
        ("def chance_mass(s, mask): return mask @ s.T / mask.sum(axis=1, keepdims=True)", "boolean"),
    ],
    "08.3": [
        ("def regret(w, c): return (c.max(2) - (w * c).sum(2)).mean()", "not a weighted mean"),
        (
            "def regret(w, c):\n"
            "    return (c.max(2) - np.take_along_axis(c, w.argmax(2)[..., None], 2)[..., 0]).mean()",
            "Leave out the NaN",
        ),
        (
            "def regret(w, c):\n"
            "    c = np.nan_to_num(c)\n"
            "    return (c.max(2) - np.take_along_axis(c, w.argmax(2)[..., None], 2)[..., 0]).mean()",
            "not a cost of 0",
        ),
    ],
    "08.4": [
        ("other_weights = [0.25, 0, 0]", "add up to 1"),
        ("other_weights = [1 / 3, 1 / 3, 1 / 3]", "second view"),
        ("other_weights = [0.75, 0, 0.25]", "late logit of 2.5"),
    ],
}
