import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from shortscore import ShortscoreError
from shortscore.datasets.corpora.sources import PublishedFile

CONTENT = b'id\ttext\r1\t"two\tparts"\r'


@pytest.fixture
def served(tmp_path, empty_cache, monkeypatch):
    """A source on a loopback server, and the file that the server sends."""
    monkeypatch.delenv("SHORTSCORE_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    file = tmp_path / "published.tsv"
    file.write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    url = f"http://127.0.0.1:{server.server_port}/{file.name}"
    yield (
        PublishedFile("toy/train.tsv", url, hashlib.sha256(CONTENT).hexdigest(), len(CONTENT)),
        file,
    )
    server.shutdown()
    server.server_close()


def test_a_download_is_kept_in_the_cache(served):
    source, file = served
    assert source.rows(None) == [["1", "two\tparts"]]
    file.unlink()
    assert source.locate(None).read_bytes() == CONTENT


def test_a_damaged_copy_is_downloaded_again(served):
    source, _ = served
    source.locate(None).write_bytes(b"cut")
    assert source.locate(None).read_bytes() == CONTENT


def test_a_wrong_download_is_not_kept(served, empty_cache):
    source, file = served
    file.write_bytes(b"other data")
    with pytest.raises(ShortscoreError, match="wrong hash"):
        source.locate(None)
    assert not [path for path in empty_cache.rglob("*") if path.is_file()]


def test_a_missing_corpus_says_which_file_goes_where(served, tmp_path):
    source, file = served
    file.unlink()
    with pytest.raises(ShortscoreError, match="shortscore demo") as refusal:
        source.locate(tmp_path / "data")
    assert f"Save {source.url} as {tmp_path / 'data/toy/train.tsv'}" in str(refusal.value)


def test_the_data_folder_comes_first_and_is_checked(served, tmp_path):
    source, _ = served
    own = tmp_path / "data" / source.path
    own.parent.mkdir(parents=True)
    own.write_bytes(CONTENT)
    assert source.locate(tmp_path / "data") == own
    own.write_bytes(b"other data")
    with pytest.raises(ShortscoreError, match="not the published file"):
        source.locate(tmp_path / "data")
