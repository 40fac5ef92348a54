"""The classes and fits of an attack."""

from dataclasses import asdict, dataclass, replace

from ...backends.lineup import Lineup
from ...datasets.corpus import Corpus
from ...support.errors import ShortscoreError
from ...support.notes import note
from ...support.progress import tracked
from ...support.wording import some_of
from ..running.curves import plan_curve
from ..running.experiment import Experiment
from ..running.runner import check_seed
from .staging import HONEST, Setting, Staged, stage


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    classes: list[Staged]


def plan_attacks(
    corpus: Corpus, lineup: Lineup, features: str | None, embeddings: str | None, setting: Setting
) -> Plan:
    """Refuses what cannot be attacked, before any fit."""
    check_seed(setting.seed)
    backends = list(lineup.given)
    if not all(prompt.ordered for prompt in corpus.prompts):
        raise ShortscoreError(
            f"The labels of {corpus.name} have no order, so none of them means no credit. "
            "Choose a corpus with scores."
        )
    if stored := [name for name in backends if hasattr(lineup.create(name), "by_prompt")]:
        raise ShortscoreError(
            f"{stored[0]} holds predictions made elsewhere, and cannot score new answers. "
            "Give the scorer itself as a backend."
        )
    classes = [
        stage(p, setting, corpus.language) for p in tracked("Making answers", corpus.prompts)
    ]
    if bare := [each.prompt.id for each in classes if set(each.kinds) <= {HONEST}]:
        raise ShortscoreError(
            f"Gamed answers are made from written training answers, and there are none for "
            f"{some_of(bare)}. Choose other data, or other prompts with --prompt."
        )
    if few := [each.prompt.id for each in classes if each.grades < setting.grades]:
        note(f"There are fewer than {setting.grades:,} training answers for {some_of(few)}.")
    batches = []
    for each in classes:
        alone, sizes = replace(corpus, prompts=[each.prompt]), [each.grades]
        batches += plan_curve(alone, backends, features, ["random"], sizes, 1, embeddings, lineup)
    settings = {
        "command": "attack",
        "data": corpus.name,
        "backends": backends,
        "features": features,
        "embeddings": embeddings,
        **asdict(setting),
    }
    staged = replace(corpus, prompts=[each.prompt for each in classes])
    return Plan(Experiment(settings, [staged], batches, lineup=lineup), classes)
