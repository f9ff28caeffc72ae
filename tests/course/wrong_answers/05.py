ONE_WAY = "F.cross_entropy(F.normalize(u, dim=1) @ F.normalize(v, dim=1).T / t, torch.arange(len(u)))"
WRONG = {
    "05.1": [
        (
            "def expected_consistency(means, var): return means.var(0).mean() / var",
            "never compared with itself",
        ),
        (
            "def expected_consistency(means, var): return 2 * means.var(0, ddof=1).mean() / var",
            "2 is missing",
        ),
    ],
    "05.2": [
        ("def intra_at_agreement(m, var): return (np.log(m) + 1 / m - 1) / 2", "That is the floor"),
        ("def intra_at_agreement(m, var): return (m + var - np.log(m + var) - 1) / 2", "the other way"),
    ],
    "05.3": [(f"def two_way_infonce(u, v, t): return {ONE_WAY}", "one direction only")],
}
