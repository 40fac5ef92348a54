"""The stop words of Zesch et al.'s experiments."""

from pathlib import Path

from .sources import ZESCH_RESOURCES, PublishedFile

WORDS = PublishedFile(
    "stopwords/english_stopwords.txt",
    f"{ZESCH_RESOURCES}/stopwords/english_stopwords.txt",
    "d1fab13063372e633aea1d65d4b911bb3eb58c2d0aed33f6f31e720de7e06d30",
    size=4160,
)


def authors_stop_words(data_dir: Path | None) -> frozenset[str]:
    return frozenset(WORDS.locate(data_dir).read_text(encoding="utf-8").lower().split())
