import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import v2l_lite as v2l


def test_scenes_takes_its_options():
    first, again, other = (v2l.load("scenes", n=4, shared=0.2, seed=seed) for seed in (1, 1, 2))
    assert len(first) == 4 and (first.images == again.images).all() and (first.images != other.images).any()


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("digits", {"n": 5}),
        ("yeast", {"views": ["expression"]}),
        ("yeast", {"max_bytes": 1}),
        ("scenes", {"fill": "mean"}),
        ("scenes", {"sed": 1}),
        ("x.mat", {"decimal": ","}),
        ("x.arff", {"rows": 3}),
        ("x.csv", {"sheet": "one"}),
        ("x.xlsx", {"encoding": "cp1252"}),
        ("x.zip", {"fill": "mean"}),
        ("x.npz", {"seed": None}),
        (pd.DataFrame({"x": [1]}), {"encoding": "utf-8"}),
    ],
)
def test_an_argument_that_does_not_apply_is_an_error(tmp_path, source, options):
    if isinstance(source, str) and "." in source:
        (source := tmp_path / source).touch()
    with pytest.raises(ValueError, match=f"{next(iter(options))}= does not apply"):
        v2l.load(source, **options)


@pytest.mark.parametrize(
    "options",
    [{"fill": "zero"}, {"max_bytes": "1 GB"}, {"max_bytes": 0}, {"encoding": "elvish"}, {"decimal": ";"}],
)
def test_a_bad_value_names_its_argument(tmp_path, options):
    (tmp_path / "x.csv").write_text("x,y\n1,1\n")
    with pytest.raises(ValueError, match=f"{next(iter(options))} is"):
        v2l.load(tmp_path / "x.csv", labels="y", **options)


def test_what_cannot_be_opened(tmp_path):
    with pytest.raises(FileNotFoundError, match="'digit'.*'digits'"):
        v2l.load("digit")
    with pytest.raises(ValueError, match="no photos and no table"):
        v2l.load(tmp_path)
    (tmp_path / "x.xls").touch()
    with pytest.raises(ValueError, match=r"x.xls: .*\.xlsx"):
        v2l.load(tmp_path / "x.xls")
    with pytest.raises(ValueError, match=r"Dataset\(views, labels\)"):
        v2l.load(np.eye(3))


@pytest.mark.slow
def test_corel5k_loads_without_a_second_copy(real_data):
    script = (
        "import sys, tracemalloc, v2l_lite as v2l; tracemalloc.start(); data = v2l.load(sys.argv[1]);"
        "print(tracemalloc.get_traced_memory()[1] / sum(x.nbytes for x in data.views.values()),"
        "{str(x.dtype) for x in data.views.values()}, data.views.widths, data.labels.shape)"
    )
    command = [sys.executable, "-c", script, real_data / "corel5k" / "corel5k_rebuilt.mat"]
    ratio, rest = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split(" ", 1)
    assert rest.strip() == "{'float32'} [100, 1000, 512, 4096, 4096, 4096] (4999, 260)"
    assert float(ratio) < 1.5
