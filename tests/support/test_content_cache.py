import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from shortscore.support.content_cache import cached


@pytest.fixture
def upper(empty_cache):
    def run(texts, name="upper-1"):
        computed = []

        def compute(missing):
            computed.extend(missing)
            return [text.upper().encode() for text in missing]

        assert dict(cached(name, texts, compute)) == {t: t.upper().encode() for t in texts}
        return computed

    return run


def test_each_text_is_computed_once_for_each_version(upper):
    assert upper(["a", "b", "a"]) == ["a", "b"]
    assert upper(["b", "c"]) == ["c"]
    assert upper(["b"], name="upper-2") == ["b"]


def test_a_damaged_entry_is_rebuilt(upper, empty_cache):
    upper(["a", "b"])
    with sqlite3.connect(empty_cache / "results" / "upper-1.sqlite") as database:
        database.execute("UPDATE entries SET value = x'5a' WHERE value = x'41'")
    assert upper(["a", "b"]) == ["a"]
    assert upper(["a", "b"]) == []


def test_a_damaged_file_is_rebuilt(upper, empty_cache):
    upper(["a"])
    (empty_cache / "results" / "upper-1.sqlite").write_bytes(b"not a database" * 500)
    assert upper(["a"]) == ["a"]
    assert upper(["a"]) == []


def test_runs_share_a_cache(upper):
    texts = [f"text {number}" for number in range(2000)]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(upper, [texts, texts[::-1], texts]))
    assert upper(texts) == []
