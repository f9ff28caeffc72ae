import hashlib
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from data.readers.layouts import cell, draw
from scipy.io import savemat

import v2l_lite as v2l
from v2l_lite.data.readers import corel5k

TRUTH = draw(np.random.default_rng(0), n=20, widths=[3, 4], c=5, missing=0)


def as_bytes(**content):
    savemat(file := io.BytesIO(), content)
    return file.getvalue()


FILES = {
    corel5k.DATA: as_bytes(X=cell(list(TRUTH.views.values())), label=2 * TRUTH.labels - 1),
    corel5k.FOLDS: as_bytes(
        folds_sample_index=cell([np.arange(20, 0, -1)[None]]),
        folds_data=cell([np.ones((20, 2))]),
        folds_label=cell([np.ones((20, 5))]),
    ),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, fault = FILES[self.path[1:]], self.server.fault
        self.server.asked.append(self.path[1:])
        self.send_response(404 if fault == "absent" else 200)
        if fault != "cut off without a length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:300] if "cut" in fault else body[::-1] if fault == "corrupt" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def small_files(monkeypatch):
    ids = {
        name: hashlib.sha1(f"blob {len(body)}\0".encode() + body).hexdigest() for name, body in FILES.items()
    }
    monkeypatch.setattr(corel5k, "BLOB_IDS", ids)


@pytest.fixture
def server(offline, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.asked = "", []
        monkeypatch.setattr(corel5k, "URL", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_it_is_downloaded_once_with_progress_and_brings_its_folds(server, capsys):
    v2l.load("corel5k")
    assert "100%" in capsys.readouterr().err
    data = v2l.load("corel5k")
    TRUTH.check(data)
    assert server.asked == list(FILES) and data.name == "corel5k"
    np.testing.assert_array_equal(v2l.split(data, fold=0)[0].labels, TRUTH.labels[::-1][:14])


@pytest.mark.parametrize("fault", ["cut off", "cut off without a length", "corrupt", "absent"])
def test_a_bad_reply_leaves_nothing_behind(server, tmp_path, fault):
    server.fault = fault
    with pytest.raises(OSError, match=f"Could not download {corel5k.DATA}"):
        v2l.load("corel5k", progress=False)
    assert not list((tmp_path / "cache").iterdir())
    server.fault = ""
    TRUTH.check(v2l.load("corel5k", progress=False))


def test_a_damaged_copy_is_fetched_again(server):
    v2l.load("corel5k", progress=False).folds.write_bytes(b"damaged")
    assert v2l.load("corel5k", progress=False).folds.read_bytes() == FILES[corel5k.FOLDS]
    assert server.asked == [*FILES, corel5k.FOLDS]


def test_offline_it_says_which_files_to_put_where(tmp_path):
    folder = tmp_path / "by hand"
    with pytest.raises(OSError) as error:
        v2l.load("corel5k", cache=folder)
    assert all(text in str(error.value) for text in (str(folder), *(corel5k.URL + name for name in FILES)))
    for name, body in FILES.items():
        (folder / name).write_bytes(body)
    TRUTH.check(v2l.load("corel5k", cache=folder))


def test_the_checksum_is_that_of_git(tmp_path):
    (tmp_path / "x").write_bytes(b"hello\n")
    assert corel5k._blob_id(tmp_path / "x") == "ce013625030ba8dba906f756967f9e9ca394464a"  # git hash-object
