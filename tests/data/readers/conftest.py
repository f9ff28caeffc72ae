import socket

import pytest

from v2l_lite.data.readers import corel5k


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test may reach the real host or the user's cache: downloads go to a closed loopback port."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # bound but not listening, so it refuses and nobody else can take it
        monkeypatch.setattr(corel5k, "URL", f"http://127.0.0.1:{closed.getsockname()[1]}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("V2L_CACHE", str(tmp_path / "cache"))
        yield
