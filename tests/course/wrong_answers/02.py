TERMS = "p * np.{}(p / np.outer(p.sum(1), p.sum(0)))"
WRONG = {
    "02.1": [
        (f"def mutual_information(p): return np.nansum({TERMS.format('log')})", "nats"),
        (f"def mutual_information(p): return np.sum({TERMS.format('log2')})", "0 log 0"),
        (f"def mutual_information(p): return {TERMS.format('log2')}", "a single number"),
    ],
    "02.2": [
        ("def code_and_label(p_xy, r): return p_xy.T @ r", "transposed"),
        ("def code_and_label(p_xy, r): return r @ p_xy", "Your code raised ValueError"),
        ("def code_and_label(p_xy, r): return np.outer(p_xy.sum(1) @ r, p_xy.sum(0))", "independent"),
    ],
    "02.3": [
        ("price = 1 / (points['the place'][1] - points['by the sea?'][1])", "upside down"),
        ("price = points['by the sea?'][1]", 'ties with "nothing"'),
    ],
    "02.4": [
        ("def hard_label(place, light, wind): return light and wind", "picture alone gives 0.31 bits"),
        ("def hard_label(place, light, wind): return light + wind", "True or False"),
        ("def hard_label(place, light, wind): return False", "never changes"),
    ],
}
