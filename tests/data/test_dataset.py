import re

import numpy as np
import pandas as pd
import pytest

import v2l_lite as v2l

NAN = np.nan


def small():
    views = v2l.Views({"a": [[1, 2], [NAN, NAN], [5, 6], [7, 8]], "b": [1, 2, 3, 4]}, ids="pqrs")
    return v2l.Dataset(
        views, [[1, -1], [1, 1], [NAN, -1], [1, NAN]], label_names=["x", "y"], images=np.arange(4)
    )


def test_rows_keep_everything_in_step():
    part = small()[[2, 0]]
    assert (list(part.ids), part.images.tolist(), part.labels.names) == (["r", "p"], [2, 0], ["x", "y"])
    assert part.views["b"].tolist() == [[3], [1]]
    np.testing.assert_array_equal(part.labels, [[NAN, 0], [1, 0]])


def test_a_masked_label_is_never_read():
    data = v2l.Dataset([[1, 2]], np.array([[1], ["junk"]], object), label_mask=[[1], [0]])
    np.testing.assert_array_equal(data.labels, [[1], [NAN]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": [[1]]}, "1 rows"),
        ({"labels": [[1], [2]]}, "row 1 is 2"),
        ({"labels": [[0], [-1]]}, "two codes"),
        ({"labels": np.eye(2), "label_names": ["x", "x"]}, "distinct"),
        ({"labels": pd.DataFrame({"x": [1, 0]}, ["q", "p"])}, "another order"),
        ({"images": np.zeros(3)}, "3 images"),
    ],
)
def test_parts_that_do_not_fit_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        v2l.Dataset(v2l.Views([[1, 2]], ids="pq"), **options)


def test_the_summary_gives_sizes_missing_shares_and_counts():
    page = small()._repr_html_()
    assert "4 rows" in page and "1.00 known positives a row, 25% of labels unknown" in page
    assert " ".join(re.findall("<td>(.*?)</td>", page)) == "a 2 25% b 1 0% x 3 25% y 1 25%"
    assert "no labels" in v2l.Dataset([[1]])._repr_html_()
    assert "0 rows" in small()[:0]._repr_html_()


def test_the_summary_is_short_and_escapes_names():
    names = ["<script>", "$a$", "long " * 99, *map(str, range(300))]
    page = v2l.Dataset({"<img>": [1]}, np.ones((1, 303)), label_names=names, name="<u>")._repr_html_()
    assert not re.search(r"<script|<img|<u>|\$a\$", page) and "&lt;script&gt;" in page
    assert "294 more" in page and len(page) < 2000
