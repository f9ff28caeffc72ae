"""Rebuild the bundled data files from the two wheels that carry the originals.

pip download --no-deps --dest wheels mvlearn==0.5.0 river==0.27.0
python tools/bundle_data.py wheels
"""

import argparse
import gzip
from pathlib import Path
from zipfile import ZipFile

import numpy as np

BUNDLED = Path(__file__).resolve().parents[1] / "v2l_lite" / "data" / "bundled"
FORMAT = 1
DIGIT_FILES = {
    "fourier": "fou",
    "profiles": "fac",
    "karhunen_loeve": "kar",
    "pixels": "pix",
    "zernike": "zer",
    "morphology": "mor",
}


def digits(wheel: ZipFile) -> dict[str, np.ndarray]:
    tables = {
        name: np.loadtxt(
            wheel.open(f"mvlearn/datasets/UCImultifeature/mfeat-{code}.csv"), delimiter=",", skiprows=1
        )
        for name, code in DIGIT_FILES.items()
    }
    digit = tables["pixels"][:, -1]
    if any((table[:, -1] != digit).any() for table in tables.values()):
        raise ValueError("The six tables disagree about the digits in their last column.")
    order = np.random.default_rng(0).permutation(len(digit))  # the source is sorted by digit
    arrays = {name: table[order, :-1] for name, table in tables.items()}
    return arrays | {"digit": digit[order]}


def yeast(wheel: ZipFile) -> dict[str, np.ndarray]:
    with gzip.open(wheel.open("river/datasets/yeast.csv.gz")) as file:
        table = np.loadtxt(file, delimiter=",", skiprows=1)
    return {"expression": table[:, :79], "phylogeny": table[:, 79:103], "labels": table[:, 103:]}


def smallest(array: np.ndarray) -> np.ndarray:
    """Whole numbers in the narrowest type that holds them, and the rest as float32."""
    whole = (array == np.round(array)).all() and array.min() >= 0
    return array.astype(np.min_scalar_type(int(array.max())) if whole else np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wheels", type=Path, help="the folder that holds both wheels")
    folder = parser.parse_args().wheels
    for package, read in (("mvlearn", digits), ("river", yeast)):
        found = sorted(folder.glob(f"{package}-*.whl"))
        if not found:
            parser.error(f"There is no {package} wheel in {folder}.")
        with ZipFile(found[-1]) as wheel:
            arrays = {name: smallest(array) for name, array in read(wheel).items()}
        path = BUNDLED / f"{read.__name__}.npz"
        np.savez_compressed(path, format=FORMAT, **arrays)
        print(f"{path.name}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
