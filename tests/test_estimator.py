import copy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
from toy import small, toy

import v2l_lite as v2l

VIEWS, LABELS = toy()


@pytest.fixture(scope="module")
def model():
    return small().fit(VIEWS, LABELS)


def same_weights(a, b):
    return all(
        torch.equal(x, y) for x, y in zip(a.network_.parameters(), b.network_.parameters(), strict=True)
    )


def test_import_loads_no_plotting_or_reader_library():
    heavy = {"matplotlib", "ipywidgets", "h5py", "openpyxl", "pooch"}
    code = f"import sys, v2l_lite; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_shapes_and_history(model):
    assert model.predict_proba(VIEWS).shape == (60, 4)
    assert model.relevance(VIEWS).shape == model.view_logits(VIEWS).shape == (60, 4, 3)
    assert model.transform(VIEWS).shape == (60, 8)
    assert_array_equal(model.predict(VIEWS), model.predict_proba(VIEWS) > 0.5)
    assert model.predict_proba(v2l.Views(VIEWS)[:0]).shape == (0, 4)
    assert {"cls", "rele", "re", "consis", "intra", "cross", "val_AP", "seconds"} < set(model.history_)
    assert model.history_["epoch"].tolist() == [1, 2]


def test_the_same_seed_gives_the_same_fit_and_leaves_the_callers_generator_alone(model):
    state = torch.get_rng_state()
    assert same_weights(model, small().fit(VIEWS, LABELS, callback=lambda _: torch.rand(3)))
    assert torch.equal(state, torch.get_rng_state())
    assert not same_weights(model, small(random_state=1).fit(VIEWS, LABELS))


def test_a_prediction_repeats_exactly_and_ignores_its_batch_mates(model):
    views, whole = v2l.Views(VIEWS), model.predict_proba(VIEWS)
    assert_array_equal(whole, model.predict_proba(VIEWS))
    assert_allclose(np.vstack([model.predict_proba(views[[i]]) for i in range(60)]), whole, atol=1e-6)
    many = np.arange(1100) % 60
    assert_allclose(model.predict_proba(views[many]), whole[many], atol=1e-6)


def test_what_stands_in_masked_slots_changes_nothing(model):
    junk = v2l.Views({name: np.nan_to_num(x, nan=np.inf) for name, x in VIEWS.items()}, v2l.Views(VIEWS).mask)
    data = v2l.Dataset(junk, np.nan_to_num(LABELS, nan=7), label_mask=~np.isnan(LABELS))
    assert same_weights(model, small().fit(data.views, data.labels))


def test_scaling_sees_training_rows_only():
    val_views, val_labels = toy(seed=1)
    shifted = {name: 100 + 50 * x for name, x in val_views.items()}
    fitted = small(max_epochs=1).fit(VIEWS, LABELS, (shifted, val_labels))
    for scaled, x in zip(fitted.to_batch(VIEWS).views, VIEWS.values(), strict=True):
        x = x[~np.isnan(x[:, 0])]
        assert_allclose(scaled, (x - x.mean(0)) / x.std(0), atol=1e-5)
    assert same_weights(fitted, small(max_epochs=1).fit(VIEWS, LABELS, (val_views, val_labels)))


def test_rows_that_fit_holds_out_do_not_reach_the_weights():
    views, labels = toy(n=10, missing=0)
    base, unread = small(max_epochs=1, validation_fraction=0.2).fit(views, labels), 0
    for row in range(10):
        changed = copy.deepcopy(views)
        changed["v0"][row] += 100
        unread += same_weights(base, clone(base).fit(changed, labels))
    assert unread == 2


def test_the_callers_arrays_are_not_changed():
    views, labels = copy.deepcopy(VIEWS), 2 * LABELS - 1
    for array in (*views.values(), labels):
        array.flags.writeable = False
    assert same_weights(
        small().fit(views, labels, (views, labels)), small().fit(VIEWS, LABELS, (VIEWS, LABELS))
    )


@pytest.mark.parametrize("form", [pd.DataFrame, torch.tensor, scipy.sparse.csr_array, np.ndarray.tolist])
def test_other_containers_give_the_same_fit(model, form):
    assert same_weights(model, small().fit([form(x) for x in VIEWS.values()], form(LABELS)))


@pytest.mark.parametrize("m", [1, 2, 12])
def test_it_learns_from_any_number_of_views(m):
    views, labels = toy(n=150, widths=[4] * m)
    assert small(max_epochs=20, validation_fraction=0).fit(views, labels).score(views, labels) > 0.95


def test_a_single_label_stops_early_on_the_bce():
    views, labels = toy(n=150, c=1)
    fitted = small(max_epochs=8).fit(views, labels)
    assert fitted.history_["val_AP"].isna().all()
    assert fitted.best_epoch_ == fitted.history_["val_BCE"].argmin() + 1
    assert fitted.score(views, labels) > 0.9


def test_awkward_batches_labels_and_features():
    views, labels = toy(n=33)
    views["v0"][:, 1] = 0 * views["v0"][:, 1] + 5
    labels[:, 0], labels[:, 1], labels[3:] = 0, np.nan, np.nan
    for batch_size in (32, 4):  # a last batch of one row; batches without a known label
        fitted = small(batch_size=batch_size, validation_fraction=0).fit(views, labels)
        assert np.isfinite(fitted.history_).all(axis=None)
        assert fitted.predict_proba(views)[:, 0].max() < 0.5
    before = fitted.predict_proba(views)
    views["v0"][:, 1] += 1000
    assert_array_equal(fitted.predict_proba(views), before)


def test_a_row_without_any_view_is_left_out_and_predicted_from_the_prior(model):
    views = {name: np.vstack([x, np.full_like(x[:2], np.nan)]) for name, x in VIEWS.items()}
    with pytest.warns(UserWarning, match="left out of training: 60, 61") as caught:
        fitted = small().fit(views, np.vstack([LABELS, np.ones((2, 4))]))
    assert len(caught) == 1 and same_weights(model, fitted)
    prior = fitted.network_.mid_classifier.bias.sigmoid().detach()
    for method, expected in ((fitted.predict_proba, prior), (fitted.relevance, 0), (fitted.transform, 0)):
        with pytest.warns(UserWarning, match="from the prior") as caught:
            assert_allclose(method(views)[-1], expected, rtol=1e-6)
        assert len(caught) == 1


def test_a_view_that_training_never_saw_counts_as_missing():
    views, labels = toy(missing=0)
    with pytest.warns(UserWarning, match="No training row has 'v1'"):
        fitted = small().fit(views | {"v1": views["v1"] * np.nan}, labels)
    assert (fitted.relevance(views)[:, :, 1] == 0).all()


@pytest.mark.parametrize(("value", "message"), [(np.inf, "infinite"), (np.nan, "partly NaN")])
def test_a_bad_cell_is_named(model, value, message):
    views = copy.deepcopy(VIEWS)
    views["v1"][4, 2] = value
    for call in (lambda: small().fit(views, LABELS), lambda: model.predict(views)):
        with pytest.raises(ValueError, match=f"'v1', row 4.*{message}"):
            call()


def test_bad_shapes_and_labels_are_named(model):
    with pytest.raises(ValueError, match="'v1' has 59 rows"):
        small().fit(VIEWS | {"v1": VIEWS["v1"][1:]}, LABELS)
    with pytest.raises(ValueError, match="labels have 59 rows"):
        small().fit(VIEWS, LABELS[1:])
    with pytest.raises(ValueError, match="'v1' has 5 columns.*expects 6"):
        model.predict(VIEWS | {"v1": VIEWS["v1"][:, 1:]})
    with pytest.raises(ValueError, match="2 views"):
        model.predict(list(VIEWS.values())[:2])
    with pytest.raises(ValueError, match="row 0 is 2"):
        small().fit(VIEWS, np.full((60, 4), 2))
    with pytest.raises(ValueError, match="nothing to learn"):
        small().fit(VIEWS, LABELS * np.nan)
    with pytest.raises(ValueError, match="No validation label"):
        small().fit(VIEWS, LABELS, (VIEWS, LABELS * np.nan))
    with pytest.raises(NotFittedError):
        small().predict(VIEWS)


@pytest.mark.parametrize(
    "setting",
    [
        {"beta": -1},
        {"omega": 2},
        {"max_epochs": 0},
        {"perception": "best"},
        {"device": "abacus"},
        {"sigma": None},
    ],
)
def test_a_bad_argument_is_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} is"):
        small(**setting).fit(VIEWS, LABELS)


def test_switching_every_loss_off_is_refused():
    with pytest.raises(ValueError, match="nothing to minimise"):
        small(cls_weight=0, rele_weight=0, re_weight=0, beta=0, sigma=0, gamma=0).fit(VIEWS, LABELS)


def test_a_loss_that_turns_non_finite_is_named():
    with pytest.raises(FloatingPointError, match="'cross'"):
        small(temperature=1e-45).fit(VIEWS, LABELS)


@pytest.mark.parametrize(
    "switch",
    [{name: 0} for name in ("cls_weight", "rele_weight", "re_weight", "beta", "sigma", "gamma", "omega")]
    + [{"shared_classifier": True}, {"informed_start": False}, {"head_rank": 2}]
    + [{"omega": 1}, {"decode_from": "joint"}, {"perception": "uniform"}, {"perception": "static"}],
)
def test_each_switch_changes_the_fit(model, switch):
    assert not np.array_equal(
        small(**switch).fit(VIEWS, LABELS).predict_proba(VIEWS), model.predict_proba(VIEWS)
    )


def test_the_loss_is_the_weighted_sum_of_its_terms():
    weights = dict(cls_weight=2, rele_weight=3, re_weight=5, beta=7, sigma=11, gamma=13)
    history = small(**weights).fit(VIEWS, LABELS).history_
    terms = history[["cls", "rele", "re", "consis", "intra", "cross"]]
    assert_allclose(history["loss"], terms @ list(weights.values()), rtol=1e-5)


def test_the_paper_preset_has_the_published_hyperparameters():
    fitted = v2l.V2LClassifier.paper(max_epochs=1, verbose=False).fit(VIEWS, LABELS)
    published = dict(latent_dim=512, hidden_dim=1024, beta=1, sigma=0.1, gamma=0.1, cls_weight=1, omega=0.5)
    published |= dict(learning_rate=1e-3, batch_size=128, input_dropout=0.4, perception="active")
    assert published.items() <= fitted.settings_.items()


def test_early_stopping_restores_the_best_epoch():
    snapshots, validation = [], (VIEWS, 1 - LABELS)  # learning makes these worse
    fitted = small(max_epochs=30, patience=3).fit(VIEWS, LABELS, validation, snapshots.append)
    merit = fitted.history_["val_AP"] + fitted.history_["val_AUC"]
    assert len(merit) == fitted.best_epoch_ + 3 < 30 and merit[fitted.best_epoch_ - 1] == merit.max()
    assert same_weights(fitted, snapshots[fitted.best_epoch_ - 1]) and not same_weights(fitted, snapshots[-1])


def test_an_interrupted_fit_leaves_the_best_model_so_far():
    def interrupt(snapshot):
        if len(snapshot.history_) == 3:
            raise KeyboardInterrupt

    fitted = small(max_epochs=10)
    with pytest.raises(KeyboardInterrupt):
        fitted.fit(VIEWS, LABELS, (VIEWS, LABELS), interrupt)
    assert fitted.score(VIEWS, LABELS) == fitted.history_["val_AP"][fitted.best_epoch_ - 1]


def test_a_failed_refit_keeps_the_old_model(model):
    fitted = copy.deepcopy(model).set_params(temperature=1e-45)
    with pytest.raises(FloatingPointError):
        fitted.fit(*toy(widths=(2, 2)))
    assert_array_equal(fitted.predict_proba(VIEWS), model.predict_proba(VIEWS))


def test_scikit_learn_tools_give_finite_scores():
    views = v2l.Views(VIEWS)
    assert np.isfinite(cross_validate(clone(small()), views, LABELS, cv=KFold(3))["test_score"]).all()
    search = GridSearchCV(
        small(max_epochs=25, validation_fraction=0), {"learning_rate": [1e-9, 0.05]}, cv=KFold(2)
    ).fit(views, LABELS)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()
    assert search.best_params_ == {"learning_rate": 0.05}


def test_views_columns_and_labels_are_matched_by_name():
    ids = [f"id{i}" for i in range(60)]
    frames = {name: pd.DataFrame(x, ids).add_prefix("x") for name, x in VIEWS.items()}
    labels = pd.DataFrame(LABELS, ids, list("abcd"))
    fitted = small().fit(frames, labels)
    shuffled = {name: frames[name].iloc[:, ::-1] for name in reversed(frames)}
    table = fitted.predict_table(shuffled)
    assert_array_equal(table, fitted.predict_proba(VIEWS))
    assert list(table.index) == ids and list(table.columns) == list("abcd")
    assert fitted.relevance_table(shuffled).loc[("id5", "c"), "v2"] == fitted.relevance(VIEWS)[5, 2, 2]
    assert fitted.score(shuffled, labels.iloc[:, ::-1]) == fitted.score(VIEWS, LABELS)
    with pytest.raises(ValueError, match="columns of view 'v0'.*absent: 'x1'"):
        fitted.predict(frames | {"v0": frames["v0"].rename(columns={"x1": "other"})})


def test_progress_is_shown_unless_silenced(capsys):
    small().fit(VIEWS, LABELS)
    assert capsys.readouterr().err == ""
    small(verbose=True).fit(VIEWS, LABELS)
    assert "2/2" in capsys.readouterr().err
