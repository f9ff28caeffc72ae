import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from toy import small, toy

import v2l_lite as v2l

VIEWS, LABELS = toy()


class Scaled(torch.nn.Module):
    def __init__(self, m, c):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.ones(c, m))

    def forward(self, view_logits, mask):
        return self.scale * view_logits


@pytest.fixture
def path(tmp_path):
    small().fit(VIEWS, LABELS).save(tmp_path / "model.v2l")
    return tmp_path / "model.v2l"


def rewrite(path, **changes):
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop("header").tobytes()) | changes.pop("header", {})
    with open(path, "wb") as file:
        np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays | changes)


@pytest.mark.parametrize(
    "model",
    [
        small(head_rank=np.int64(2)),
        v2l.FrequencyBaseline(),
        v2l.LogisticBaseline(max_epochs=2, verbose=False),
        v2l.MLPBaseline(max_epochs=2, verbose=False),
    ],
)
def test_a_model_comes_back_whole(model, tmp_path):
    views = VIEWS | {"counts": np.random.default_rng(0).poisson(np.linspace(0, 2, 60), (60, 60))}
    model.fit(views, pd.DataFrame(LABELS, columns=["α", "b", "c", "d"])).save(tmp_path / "m")
    loaded = type(model).load(tmp_path / "m")
    assert [file.name for file in tmp_path.iterdir()] == ["m"]
    pd.testing.assert_frame_equal(loaded.predict_table(views), model.predict_table(views), check_exact=True)
    pd.testing.assert_frame_equal(loaded.history_, model.history_)
    assert loaded.get_params() == model.get_params() and loaded.settings_ == model.settings_
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(views), model.predict_proba(views))


def test_a_custom_part_must_be_supplied_again(tmp_path):
    model = small(perception=Scaled).fit(VIEWS, LABELS)
    model.save(tmp_path / "m")
    with pytest.raises(ValueError, match="perception=Scaled"):
        v2l.V2LClassifier.load(tmp_path / "m")
    loaded = v2l.V2LClassifier.load(tmp_path / "m", perception=Scaled)
    assert_array_equal(loaded.relevance(VIEWS), model.relevance(VIEWS))


def test_arguments_changed_after_fit_do_not_change_the_saved_model(tmp_path):
    model = small().fit(VIEWS, LABELS).set_params(omega=1, latent_dim=3, perception=Scaled)
    model.save(tmp_path / "m")
    assert_array_equal(
        v2l.V2LClassifier.load(tmp_path / "m").predict_proba(VIEWS), model.predict_proba(VIEWS)
    )


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_file_is_refused(path, share):
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(ValueError, match="model.v2l is truncated"):
        v2l.V2LClassifier.load(path)


def test_a_newer_file_is_refused(path):
    rewrite(path, header={"version": 99})
    with pytest.raises(ValueError, match="version 99, newer"):
        v2l.V2LClassifier.load(path)


def test_pickled_content_is_refused(path):
    rewrite(path, extra=np.array([{}], dtype=object))
    with pytest.raises(ValueError, match="allow_pickle"):
        v2l.V2LClassifier.load(path)


def test_another_class_is_refused(path):
    with pytest.raises(ValueError, match="holds a V2LClassifier"):
        v2l.MLPBaseline.load(path)


def test_a_failed_save_keeps_the_old_file(path, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError("No space left")

    before, model = path.read_bytes(), v2l.V2LClassifier.load(path)
    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_file_of_format_1_still_opens_and_predicts_the_same():
    folder = Path(__file__).with_name("released")
    model = v2l.V2LClassifier.load(folder / "model_1.v2l")
    with np.load(folder / "model_1_outputs.npz") as then:
        views = {name: then[name] for name in model.view_names_}
        assert_allclose(model.predict_proba(views), then["proba"], atol=1e-5)
        assert_allclose(model.relevance(views), then["relevance"], atol=1e-5)
    assert model.label_names_ == list("abcd") and len(model.history_) == 2
