"""What a learner must offer. It may read every text, and sees only the scores that it is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..datasets.corpus import Prompt
from ..features.matrix import FeatureMatrix
from ..support.arrays import FloatArray, IntArray, NumberArray


@dataclass(frozen=True)
class Prediction:
    """One score for each test answer, in levels from 0. The harness clips and rounds them."""

    scores: NumberArray
    chosen_c: float | None = None
    largest_c_won: bool | None = None
    unrounded: FloatArray | None = None  # for RMSE and r, where `scores` are already rounded
    chances: FloatArray | None = None  # a row for each test answer, a column for each level
    unscored: IntArray | None = None  # test answers that got no score; theirs is ignored
    tokens: int | None = None  # that a language model read and wrote
    marks: Sequence[str] | None = None  # for each test answer, why a person must read it, or ""


class Learner(Protocol):
    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        """Train on these rows of the pool, which may repeat, and score the test answers.

        Labels are levels from 0, at least two different ones, unless the backend sets
        `needs_grades` to False. No call may affect a later one.
        """


class Backend(Protocol):
    """A learner on feature matrices.

    Optional attributes, here and in `TextBackend`: `features`, the set used where none is asked
    for; `max_sample`; `needs_grades`, False for one that can score from any sample or none;
    `needs_order`, True for a regressor; and `fingerprint()`, which returns what its results depend
    on besides its code, in place of its attributes. A `wants_chances`, here only, is set to True
    before `prepare` where someone will read `Prediction.chances`.
    """

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> Learner:
        """Do the work that all fits on one prompt share."""


@dataclass(frozen=True)
class ScoringTask:
    """All that a backend may read about one prompt. None of that prompt's scores is in it."""

    corpus: str
    prompt: str
    pool: Sequence[str]
    test: Sequence[str]
    test_ids: Sequence[str]
    score_names: Sequence[str]  # one for each level
    ordered: bool = True  # False where the levels are labels without an order
    question: str = ""
    references: Sequence[str] = ()
    rubric: str = ""
    language: str = "en"
    others: Sequence[Prompt] = ()  # the other prompts, with their training answers alone
    matrix: FeatureMatrix | None = None  # for a backend that names its `features`
    seed: int = 0
    wants_chances: bool = False  # whether anyone will read `Prediction.chances`
    wants_marks: bool = False  # or `Prediction.marks`

    @property
    def levels(self) -> int:
        return len(self.score_names)


class TextBackend(Protocol):
    """A learner that reads the answers themselves.

    Optional: `reads_others`, True for one that wants `task.others`; and `announce(fits)`, called
    once before any work with the list of `PlannedFit`, which may say what it will do, or refuse.
    One that holds much for each prompt has `by_prompt(corpus, seed, fits)`, called at that time
    too: it returns, by prompt id, the backend that stands in for it there and goes to the workers.
    """

    def prepare_text(self, task: ScoringTask) -> Learner:
        """Do the work that all fits on one prompt share."""


class SampleKey(NamedTuple):
    """Names a sample of a prompt. A learner that has `predict_sample(key)` is asked that way."""

    strategy: str
    size: int
    repeat: int


class PlannedFit(NamedTuple):
    prompt: str
    sample: SampleKey
    test_ids: Sequence[str]
    is_done: bool  # the run's folder already holds it
