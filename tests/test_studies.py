import copy
import pickle
import shlex

import joblib
import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose
from scipy import stats
from toy import small, toy

import v2l_lite as v2l
from v2l_lite import studies
from v2l_lite.__main__ import main
from v2l_lite.studies import _runs

DATA = v2l.Dataset(*toy(missing=0))
QUICK = {"latent_dim": 8, "hidden_dim": 8, "max_epochs": 2}
QUIET = {"cache": None, "progress": False}


@pytest.fixture
def fits(monkeypatch):
    """The runs that were really fitted."""
    done, fit = [], _runs._fit

    def counted(index, data, run):
        if run.seed == 99:
            raise KeyboardInterrupt
        done.append(run)
        return fit(index, data, run)

    monkeypatch.setattr(_runs, "_fit", counted)
    return done


@pytest.mark.parametrize("empty_rows", ["skip", "count"])
def test_a_row_is_the_fit_that_one_would_do_by_hand(empty_rows):
    table = studies.comparison(DATA, QUICK, seeds=[3], empty_rows=empty_rows, **QUIET)
    assert table["model"].tolist() == ["V2L", "MLP", "logistic", "frequency"]
    train, val, test = v2l.split(DATA, 0.5, 0.5, 3)
    model = v2l.V2LClassifier(**QUICK, random_state=3, verbose=False)
    model.fit(train.views, train.labels, (val.views, val.labels))
    expected = v2l.evaluate(test.labels, model.predict_proba(test.views), empty_rows)
    assert table.loc[0, list(expected)].to_dict() == expected


def test_a_study_resumes_and_reuses_only_identical_runs(tmp_path, fits):
    def study(data=DATA, settings=QUICK, **options):
        fits.clear()
        return studies.beta_tradeoff(data, [0, 1], settings, cache=tmp_path, progress=False, **options)

    with pytest.raises(KeyboardInterrupt):
        study(seeds=[0, 99])
    resumed = study(seeds=[0, 1])
    assert [run.seed for run in fits] == [1, 1]
    pd.testing.assert_frame_equal(resumed, studies.beta_tradeoff(DATA, [0, 1], QUICK, seeds=[0, 1], **QUIET))
    next(tmp_path.iterdir()).write_text('{"version": 1, "ro')
    pd.testing.assert_frame_equal(resumed, study(seeds=[0, 1]))
    assert len(fits) == 1
    other = v2l.Dataset(*toy(missing=0, seed=1))
    for change in (
        {"data": other},
        {"settings": QUICK | {"omega": 0}},
        {"missing_labels": 0.2},
        {"empty_rows": "count"},
    ):
        study(seeds=[0], **change)
        assert len(fits) == 2


def test_a_run_with_the_callers_own_code_is_not_kept(tmp_path):
    class Own(torch.nn.Module):
        def __init__(self, m, c):
            super().__init__()

        def forward(self, view_logits, mask):
            return view_logits

    table = studies.compare(DATA, {"own": small(perception=Own)}, seeds=[0], cache=tmp_path, progress=False)
    assert table["AP"].notna().all() and not list(tmp_path.iterdir())


def test_label_names_survive_the_way_to_a_worker(tmp_path):
    data = v2l.Dataset(DATA.views, DATA.labels, label_names="abcd")
    joblib.dump(data, tmp_path / "data")
    pickled = [pickle.loads(pickle.dumps(data, protocol)) for protocol in (4, 5)]
    for twin in (*pickled, copy.deepcopy(data), joblib.load(tmp_path / "data")):
        assert twin.labels.names == list("abcd") and np.array_equal(twin.labels, data.labels)


def test_every_ablation_runs_and_differs():
    table = studies.ablation(DATA, settings=QUICK, seeds=[0], **QUIET)
    assert table["model"].tolist() == list(studies.ABLATIONS) and table["AP"].notna().all()
    changes_the_encoder = table[~table["model"].isin(["standard scaling"])]
    assert changes_the_encoder["L_re"].nunique() > 0.75 * len(changes_the_encoder)


def test_missing_rates_include_complete_data(fits):
    table = studies.missing_rates(DATA, [0.25], QUICK, seeds=[0], **QUIET)
    rates = table[["missing_views", "missing_labels"]]
    assert rates.drop_duplicates().to_numpy().tolist() == [[0, 0], [0.25, 0.5], [0.5, 0.25]]
    assert [run.hiding for run in fits] == rates.to_dict("records")


def test_summaries_match_scipy():
    a, b = np.random.default_rng(0).random((2, 5))
    table = pd.DataFrame(
        {"model": ["a"] * 5 + ["b"] * 5, "seed": [*range(5), *range(4, -1, -1)], "AP": [*a, *b[::-1]]}
    )
    assert_allclose(studies.summarise(table, "model").loc["b"], [b.mean(), stats.sem(b), 5])
    assert_allclose(
        studies.paired(table, "a").loc["b", ["low", "high"]], stats.ttest_rel(b, a).confidence_interval()
    )
    with pytest.raises(ValueError, match="pooled"):
        studies.summarise(pd.concat([table, table]), "model")


def test_the_variance_parts_add_up_and_find_their_source():
    B = np.random.default_rng(0).dirichlet(np.ones(3), (20, 5))
    assert sum(studies.relevance_variation(B).values()) == pytest.approx(B.var())
    per_label = studies.relevance_variation(B[:1].repeat(20, axis=0))
    assert per_label["labels"] > 0.01 and per_label["instances"] + per_label["pairs"] < 1e-12


def test_the_relevance_report_against_loops():
    views, labels = toy(n=20, missing=0)
    data = v2l.Dataset(views, labels, visibility=np.eye(3, dtype=bool)[[0, 1, 2, 0]])
    model = small().fit(views, labels)
    B, p, rises, masses = model.relevance(views), model.predict_proba(views), [], []
    for i, j in np.argwhere(labels == 1):
        hidden = v2l.Views(data.views[[i]], [np.arange(3) != B[i, j].argmax()])
        rises.append(np.log(p[i, j] / model.predict_proba(hidden)[0, j]))
        masses.append(B[i, j, j % 3])
    report = studies.relevance_report(model, data).set_index(["measure", "ranking", "entries"])["value"]
    assert report["faithfulness", "learnt", "positive"] == pytest.approx(np.mean(rises), abs=1e-5)
    assert report["mass", "learnt", "positive"] == pytest.approx(np.mean(masses))


def test_the_command_writes_a_table_with_its_command_and_settings(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    DATA.save("toy.npz")
    for name in ("relevance", "beta"):
        command = f"study {name} toy.npz --seeds 0 1 --set max_epochs=1"
        main(command.split())
        table = studies.read_table(f"{name}.csv")
        assert table.attrs["command"] == f"python -m v2l_lite {command}" and set(table["seed"]) == {0, 1}
        assert table.attrs["settings"]["max_epochs"] == 1 and table.attrs["settings"]["latent_dim"] > 0
        assert " se " in capsys.readouterr().out


def test_the_command_can_start_from_the_papers_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    DATA.save("toy.npz")
    command = "study ablation toy.npz --seeds 0 --variants full --paper --set max_epochs=1"
    main(command.split())
    settings = studies.read_table("ablation.csv").attrs["settings"]
    assert settings == v2l.V2LClassifier.paper(max_epochs=1).get_params()


def test_a_stored_row_is_recomputed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = studies.stored("ablation_scenes_shared0")
    main(
        [*shlex.split(stored.attrs["command"])[3:], "--seeds", "0", "--variants", "full", "--out", "row.csv"]
    )
    row = studies.read_table("row.csv")
    # Another processor rounds differently, and training lets that grow.
    assert_allclose(row.loc[0, ["AP", "AUC"]].to_list(), stored.loc[0, ["AP", "AUC"]].to_list(), atol=0.005)
    assert row.attrs["settings"] == stored.attrs["settings"]


@pytest.mark.slow
def test_a_dask_cluster_and_local_processes_give_the_serial_results(tmp_path):
    from dask.distributed import Client, LocalCluster

    def study(**options):
        return studies.beta_tradeoff(DATA, [0, 1], QUICK, seeds=[0, 1], **QUIET | options)

    serial = study()
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        pd.testing.assert_frame_equal(study(cache=tmp_path), serial, check_exact=True)
        assert cluster.scheduler.n_tasks >= 4
    assert len(list(tmp_path.iterdir())) == 4
    named = v2l.Dataset(DATA.views, DATA.labels, label_names="abcd")
    tables = [studies.relevance(named, QUICK, seeds=[0, 1], n_jobs=jobs, **QUIET) for jobs in (1, 2)]
    pd.testing.assert_frame_equal(*tables, check_exact=True)
    pd.testing.assert_frame_equal(study(n_jobs=2), serial, check_exact=True)
