"""Telling the backends what is planned, before any work, so that they may refuse."""

from collections import defaultdict
from collections.abc import Sequence

from ...backends.base import PlannedFit, SampleKey, TextBackend
from ...datasets.corpus import Corpus
from .experiment import Experiment
from .fitting import Batch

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
