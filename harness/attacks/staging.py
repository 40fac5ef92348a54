"""A prompt as a class under attack: who is in it, who is graded, and what is tested."""

from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from ...datasets.corpus import Answer, Prompt
from ...support.errors import ShortscoreError
from ...support.seeds import generator
from .generators import ATTACKS, made_from
from .material import Material

HONEST = "honest"  # the kind of a real test answer
MOST_MATERIAL = 600  # answers that gamed ones are made from; more would only take longer
MOST_PER_ATTACK = 1000


@dataclass(frozen=True)
class Setting:
    class_size: int
    grades: int
    gamed_share: float  # of the class's ungraded answers
    per_attack: int
    seed: int

    def __post_init__(self) -> None:
        if self.class_size < 1 or not 0 <= self.grades <= self.class_size:
            raise ShortscoreError(
                f"--grades ({self.grades:,}) must lie between 0 and --class-size "
                f"({self.class_size:,}), which must be 1 or more."
            )
        if not 0 <= self.gamed_share <= 1:
            raise ShortscoreError("--gamed-share is a share from 0 to 1, such as 0.05.")
        if not 1 <= self.per_attack <= MOST_PER_ATTACK:
            raise ShortscoreError(f"--per-attack must lie between 1 and {MOST_PER_ATTACK:,}.")


@dataclass(frozen=True)
class Staged:
    """The first `grades` of the prompt's training answers are graded; no other score is used."""

    prompt: Prompt
    grades: int
    kinds: list[str]  # of its test answers


def draw_class(
    prompt: Prompt, size: int, seed: int, language: str
) -> tuple[list[Answer], Material]:
    """A class in random order, and material that is from outside it as far as there is any."""
    order = generator("class", seed, prompt.id).permutation(len(prompt.train))
    answers = [prompt.train[row] for row in order]
    return answers[:size], Material(replace(prompt, train=answers[-MOST_MATERIAL:]), language)


def stage(prompt: Prompt, setting: Setting, language: str) -> Staged:
    """The real test answers are followed by the distinct gamed ones of each kind."""
    pool, material = draw_class(prompt, setting.class_size, setting.seed, language)
    grades = min(setting.grades, len(pool))
    made = {kind: made_from(material, kind, setting.per_attack, setting.seed) for kind in ATTACKS}
    if in_pool := round(setting.gamed_share * (len(pool) - grades)):
        # The kinds take turns in the pool, with other draws than those tested.
        possible = [kind for kind, texts in made.items() if texts]
        count, other_seed = in_pool // max(len(possible), 1) + 1, -1 - setting.seed
        others = (made_from(material, kind, count, other_seed) for kind in possible)
        in_turn = filter(None, chain.from_iterable(zip_longest(*others)))
        for place, text in enumerate(islice(in_turn, in_pool), 1):
            pool[-place] = Answer(f"gamed in class {place}", text, 0)

    tested = [(kind, text) for kind, texts in made.items() for text in dict.fromkeys(texts)]
    gamed = [Answer(f"gamed {number}", text, 0) for number, (_, text) in enumerate(tested, 1)]
    kinds = [HONEST] * len(prompt.test) + [kind for kind, _ in tested]
    return Staged(replace(prompt, train=pool, test=[*prompt.test, *gamed]), grades, kinds)
