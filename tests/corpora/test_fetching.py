import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from asqp.corpora.fetching import fetch
from asqp.errors import InputError


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A served file, and a function that fetches it into `out`."""
    monkeypatch.delenv("ASQP_ASSETS", raising=False)
    served = tmp_path / "site/o/r/c0ffee/a b.json"
    served.parent.mkdir(parents=True)
    served.write_bytes(b"data")
    (tmp_path / "sources.toml").write_text(
        '["quads/x.json"]\nrepository = "o/r"\ncommit = "c0ffee"\npath = "a b.json"\n'
        f'sha256 = "{hashlib.sha256(b"data").hexdigest()}"'
    )
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        host = f"http://127.0.0.1:{server.server_port}"
        yield (
            served,
            partial(fetch, tmp_path / "sources.toml", tmp_path / "out", ["quads"], host=host),
        )
        server.shutdown()


def test_a_file_is_downloaded_once(site, tmp_path):
    served, download = site
    download()
    served.unlink()
    download()
    assert (tmp_path / "out/quads/x.json").read_bytes() == b"data"


def test_failures_name_the_variable(site, tmp_path):
    served, download = site
    served.write_bytes(b"other")
    with pytest.raises(InputError, match="checksum.*ASQP_ASSETS"):
        download()
    served.unlink()
    with pytest.raises(InputError, match="404.*'local_assets', or ASQP_ASSETS"):
        download()
    assert not any(path.is_file() for path in tmp_path.glob("out/**/*"))


def test_a_local_folder(site, tmp_path, monkeypatch):
    (tmp_path / "mine/quads").mkdir(parents=True)
    (tmp_path / "mine/quads/x.json").write_bytes(b"mine")
    monkeypatch.setenv("ASQP_ASSETS", str(tmp_path / "mine"))
    site[1]()
    assert (tmp_path / "out/quads/x.json").read_bytes() == b"mine"
