"""What a saved model holds, field by field. These names are the files': never rename one.

Format 2 adds the fields that have defaults here, and the defaults are what format 1 meant.
An encoder's name may end in an option; in format 1 it has none, and means `:rules=format-1`.
"""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT = 2
INDEX = "model.json"

Count = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=-1, le=1.001)]


class Constants(Struct, frozen=True):
    """What the arrays mean depends on these."""

    hash_bits: int = 22
    character_runs: tuple[int, int] = (3, 6)
    word_runs: tuple[int, int] = (1, 3)
    rare_term_count: float = 5
    common_term_share: float = 0.05
    mean_variance: float = 30
    least_sd: float = 0.03


class StoredAgreement(Struct):
    qwk: Share
    low: Share
    high: Share


class StoredModel(Struct):
    id: str
    scale: Annotated[list[float | str], Meta(min_length=1)]
    texts: list[str]  # of the graded answers
    levels: list[Count]  # theirs, as positions in `scale`
    learned: Annotated[list[Count], Meta(min_length=1, max_length=10_000)]  # positions in `texts`
    embeddings: str | None
    unlike_below: Share
    confidence_percentiles: Annotated[list[Share], Meta(min_length=101, max_length=101)]
    agreement: StoredAgreement | None
    warnings: list[str]
    positions: list[float] | None = None  # of the levels; None is 0, 1, 2, ...
    has_true_bottom: bool = False
    references: list[str] = []


class ModelFileVersion(Struct):
    format: Annotated[int, Meta(ge=1)]


class ModelIndex(ModelFileVersion):
    shortscore: str
    questions: Annotated[list[StoredModel], Meta(min_length=1)]
    constants: Constants = Constants()


# Question N's arrays are the members N/NAME.npy. For each name: whole or real numbers, and the
# shape. A size that is a word must be the same wherever it stands.
ARRAYS: dict[str, tuple[str, tuple[str | int, ...]]] = {
    "Space.columns": ("i", ("terms",)),
    "Space.counts": ("i", ("terms",)),
    "Space.pool_size": ("i", ()),
    "Space.topic_terms": ("i", ("topic terms",)),
    "Space.loadings": ("f", ("topic terms", "topics")),
    "Space.centre": ("f", ("topics and trends",)),
    "Space.trend_scales": ("f", (3,)),
    "Space.widths": ("f", ("radial kernels",)),
    "Settings.weights": ("f", ("kernels",)),
    "Settings.noise": ("f", ()),
    "Settings.key_weight": ("f", ()),
    "Settings.slopes": ("f", (3,)),
    "Settings.offset": ("f", ()),
    "KeyTerms.columns": ("i", ("key terms",)),
    "KeyTerms.weights": ("f", ("key terms",)),
    "Cuts.positions": ("f", ("cuts",)),
    "Cuts.stretch": ("f", (1,)),
    "Decision.mean": ("f", ()),
    "Decision.kappa": ("f", ()),
    "embeddings": ("f", ("encoders", "learned", "dimensions")),  # or empty
}
# From format 2, a model with hints or references has these too.
COVARIATE_ARRAYS: dict[str, tuple[str, tuple[str | int, ...]]] = {
    "clues/bounds": ("f", (2,)),
    "clues/centres": ("f", (2,)),
    "clues/weights": ("f", (2,)),  # 1 over the spreads
    "clues/slopes": ("f", (2,)),
    "clues/graded": ("f", ("learned", 2)),  # 0 for a missing hint
}
FLAGGER = "checks/"  # from format 2, the arrays of backends/checks, under their own names
# After --finetune. All questions share the pretrained encoder, whose files are in PRETRAINED.
FINETUNED_ARRAYS: dict[str, tuple[str, tuple[str | int, ...]]] = {
    "finetuned/changes": ("i", ("fine-tuned", "trained weights")),
    "finetuned/steps": ("f", ("fine-tuned", "trained arrays")),
    "finetuned/heads": ("f", ("fine-tuned", "head")),
    "finetuned/share": ("f", ()),
}
PRETRAINED = "pretrained/"
FINGERPRINT = "fingerprint"  # from format 2, N/fingerprint ties the arrays to the question's entry
