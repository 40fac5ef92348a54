"""The steps that select, train, score and plan share."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..datasets.layouts.answers import AnswerFile, answer_key
from ..datasets.layouts.column_names import STANDS_FOR, role_of
from ..datasets.tables.header import is_blank
from ..datasets.tables.table import read_table
from ..features.embeddings import model_name
from ..grading.model import QuestionModel, train_question
from ..grading.pools import QuestionPool, gather
from ..support.errors import ShortscoreError
from ..support.notes import quiet
from ..support.progress import progress
from .corpora import read_file
from .options import GradingOptions, refuse_unknown


def sheets_of(options: GradingOptions) -> list[Path]:
    graded = options.get("graded") or ()
    return [Path(graded)] if isinstance(graded, str | Path) else list(map(Path, graded))


def read_pools(path: Path, options: GradingOptions) -> tuple[AnswerFile, list[QuestionPool]]:
    refuse_unknown(options, GradingOptions.__optional_keys__)
    sheets = [read_file(sheet, options) for sheet in sheets_of(options)]
    try:
        file = read_file(path, options)
    except ShortscoreError:
        if not (sheets and options.get("score_column")):
            raise
        file = read_file(path, options | {"score_column": ""})  # only the sheets have that column
    return file, gather(file, sheets)


def encoder_of(options: GradingOptions) -> str | None:
    """A folder is named in full, so that a saved model finds it from anywhere."""
    if not (name := str(options.get("embeddings") or "")):
        return None
    if name != "default" and (folder := Path(name).expanduser()).is_dir():
        return str(folder.resolve())
    return model_name(name, (options.get("language") or "en").strip().lower())


def train_all(
    path: Path, pools: Sequence[QuestionPool], encoder: str | None
) -> list[QuestionModel]:
    if all(score is None for pool in pools for score in pool.scores):
        raise ShortscoreError(
            f"{path} has no scores to learn from. Pick answers with `shortscore select`, grade "
            "them, and give that sheet with --graded; or name the scores with --score-column."
        )
    models = []
    with progress("Training", len(pools)) as advance:
        for pool in pools:
            models.append(train_question(pool, encoder))
            advance(1)
    if not any(models):
        raise ShortscoreError("Only empty answers have scores. Grade some written ones too.")
    return list(filter(None, models))


def refuse_to_lose_grades(
    out: Path, pools: Sequence[QuestionPool] | None, options: GradingOptions
) -> None:
    """An output may replace a file only if every grade in that file is among those being read."""
    if not out.exists() or not out.stat().st_size:
        return
    try:
        with quiet():
            questions = _read_earlier(out, options).questions
    except ShortscoreError as error:
        if _has_score_cells(out, options):
            raise ShortscoreError(f"{out} may hold grades ({error}) Give another -o.") from error
        return
    known = {pair for pool in pools or () for pair in zip(pool.texts, pool.scores, strict=True)}
    for question in questions:
        for text, score in zip(question.texts, question.scores, strict=True):
            if score is not None and (answer_key(text), score) not in known:
                raise ShortscoreError(
                    f"{out} holds grades that would be lost. Give another -o, and to learn from "
                    f"those grades, add --graded {out}."
                )


def _read_earlier(path: Path, options: GradingOptions) -> AnswerFile:
    """With the command's column flags where they fit it. What shortscore wrote is UTF-8."""
    flags = options.copy()
    flags.pop("encoding", None)
    with suppress(ShortscoreError):
        return read_file(path, flags)
    return read_file(path, {})


def _has_score_cells(path: Path, options: GradingOptions) -> bool:
    with suppress(ShortscoreError), quiet():
        table = read_table(path)
        columns = [c for c, name in enumerate(table.header) if role_of(name) == "score"]
        if name := options.get("score_column"):
            columns += table.named(name)
        return bool(table.named(STANDS_FOR)) or not all(is_blank(table.columns[c]) for c in columns)
    return False
