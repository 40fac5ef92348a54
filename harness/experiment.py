"""What a run is asked to do."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..backends.base import PlannedFit, SampleKey, TextBackend
from ..backends.catalog import TEXT, NamedBackends
from ..datasets.corpus import Corpus
from .fitting import Batch
from .samples import selection_features


@dataclass(frozen=True)
class Experiment:
    """`stop_words` is the authors' list, by corpus; a corpus without one gets spaCy's."""

    settings: dict[str, Any]
    corpora: Sequence[Corpus]
    batches: Sequence[Batch]
    stop_words: Mapping[str, frozenset[str]] = field(default_factory=dict)
    lineup: NamedBackends = field(default_factory=NamedBackends)
    metric: str | None = None  # that the report leads with
    borrows: bool = False  # takes over the fits that the run folders beside its own already hold


def features_of(batches: Sequence[Batch]) -> list[str]:
    """The feature sets that these fits train on, and that their strategies select with."""
    selecting = selection_features(batch.strategy for batch in batches if batch.size)
    return sorted(({batch.features for batch in batches} | selecting) - {TEXT})


StandIns = dict[tuple[str, str], dict[str, TextBackend]]  # backends by name, for each prompt


def announce(experiment: Experiment, waiting: Sequence[Batch]) -> StandIns:
    """Returns what the backends that have `by_prompt` send to the workers in their place."""
    due = {batch.key: set(batch.repeats) for batch in waiting}

    def fits_of(name: str, corpus: Corpus) -> list[PlannedFit]:
        ids = {prompt.id: [answer.id for answer in prompt.test] for prompt in corpus.prompts}
        return [
            PlannedFit(
                batch.prompt,
                SampleKey(batch.strategy, batch.size, repeat),
                ids[batch.prompt],
                is_done=repeat not in due.get(batch.key, ()),
            )
            for batch in experiment.batches
            if (batch.backend, batch.dataset) == (name, corpus.name)
            for repeat in batch.repeats
        ]

    stand_ins: StandIns = defaultdict(dict)
    for name in dict.fromkeys(batch.backend for batch in experiment.batches):
        backend = experiment.lineup.create(name)
        if hasattr(backend, "announce"):
            backend.announce([fit for c in experiment.corpora for fit in fits_of(name, c)])
        if hasattr(backend, "by_prompt"):
            for corpus in experiment.corpora:
                seed, fits = experiment.settings["seed"], fits_of(name, corpus)
                for prompt, stand_in in backend.by_prompt(corpus, seed, fits).items():
                    stand_ins[corpus.name, prompt][name] = stand_in
    return stand_ins
