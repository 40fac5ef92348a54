"""What a run is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...backends.lineup import TEXT, Lineup
from ...datasets.corpus import Corpus
from .fitting import Batch
from .samples import selection_features


@dataclass(frozen=True)
class Experiment:
    """`stop_words` is the authors' list, by corpus; a corpus without one gets spaCy's."""

    settings: dict[str, Any]
    corpora: Sequence[Corpus]
    batches: Sequence[Batch]
    stop_words: Mapping[str, frozenset[str]] = field(default_factory=dict)
    lineup: Lineup = field(default_factory=Lineup)
    metric: str | None = None  # that the report leads with
    borrows: bool = False  # takes over the fits that the run folders beside its own already hold


def features_of(batches: Sequence[Batch]) -> list[str]:
    """The feature sets that these fits train on, and that their strategies select with."""
    selecting = selection_features(batch.strategy for batch in batches if batch.size)
    return sorted(({batch.features for batch in batches} | selecting) - {TEXT})
