"""Two real data sets that come with the package. NOTICE.md, beside this file, has their credit and terms."""

from importlib.resources import files

import numpy as np

from ..dataset import Dataset

_DIGIT_VIEWS = ["fourier", "profiles", "karhunen_loeve", "pixels", "zernike", "morphology"]
# The source has one class per row. These five properties are ours, and make the task multi-label.
_DIGIT_LABELS = {str(digit): [digit] for digit in range(10)} | {
    "closed loop": [0, 6, 8, 9],
    "even": [0, 2, 4, 6, 8],
    "prime": [2, 3, 5, 7],
    "five or more": [5, 6, 7, 8, 9],
    "straight strokes": [1, 4, 7],
}


def load_digits() -> Dataset:
    """2,000 handwritten digits: six views, pictures, the ten digits and five properties derived from them.

    >>> load_digits()
    Dataset('digits': 2000 rows, 6 views, 15 labels)
    """
    arrays = _read("digits")
    labels = np.column_stack([np.isin(arrays["digit"], digits) for digits in _DIGIT_LABELS.values()])
    ink = arrays["pixels"].reshape(-1, 16, 15) / 6  # each value counts the ink in a 2 x 3 window
    return Dataset(
        {name: arrays[name] for name in _DIGIT_VIEWS},
        labels,
        label_names=_DIGIT_LABELS,
        name="digits",
        images=np.round(255 * (1 - ink)).astype(np.uint8),
    )


def load_yeast() -> Dataset:
    """2,417 yeast genes: two views, and 14 functional classes that the source only numbers.

    >>> load_yeast()
    Dataset('yeast': 2417 rows, 2 views, 14 labels)
    """
    arrays = _read("yeast")
    return Dataset(
        {name: arrays[name] for name in ("expression", "phylogeny")},
        arrays["labels"],
        label_names=[f"class {j}" for j in range(1, 15)],
        name="yeast",
    )


def _read(name: str) -> dict[str, np.ndarray]:
    with (files(__name__) / f"{name}.npz").open("rb") as file, np.load(file) as arrays:
        return dict(arrays)
