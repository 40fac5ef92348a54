"""The score in a reply, where it plainly gives one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...datasets.labels import label_key
from ...datasets.score_numbers import meant

_REASONING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL | re.IGNORECASE)
_ECHO = re.compile(r"<student>.*?(?:</student>|\Z)", re.DOTALL)  # a score in it is the student's
_DECORATION = re.compile(r"[*`\"'“”{}\[\]]|^#+|</?(?:score|answer)>")
_NAMED = re.compile(
    r"(?:the |final )*(?:score|grade|label)(?: (?:of|for) \w+ answer)?(?: is\b:?|\s*[:=])(.*)",
    re.IGNORECASE,
)
_OUT_OF = re.compile(r"(.+?)(?:\s*(?:/|out of)\s*([\d.]+))?(?: points?)?")
_NUMBER = r"-?\d+(?:[.,]\d+)?"


class Reply(NamedTuple):
    text: str
    is_cut_off: bool = False
    tokens: int | None = None  # read and written, where the server says


def level_in(reply: Reply, names: Sequence[str]) -> int | None:
    """The level that lines such as `Score: 2` agree on, or else of a score alone at the top."""
    text = reply.text.rpartition("\n")[0] if reply.is_cut_off else reply.text  # "1" may be "10"
    if (text := _ECHO.sub("", _REASONING.sub("", text)).strip()) in names:
        return names.index(text)
    lines = [plain for line in text.splitlines() if (plain := _DECORATION.sub("", line).strip())]
    if not lines:
        return None
    levels = {_level(named[1], names) for line in lines if (named := _NAMED.match(line))}
    if levels:
        levels |= {_level(line, names) for line in lines} - {None}
    else:
        levels = {_level(lines[0], names), *_mentioned(" ".join(lines[1:]), names)}
    return levels.pop() if len(levels) == 1 else None


def _level(text: str, names: Sequence[str]) -> int | None:
    keys, text = list(map(_key, names)), text.strip().rstrip(".,")
    if not (parts := _OUT_OF.fullmatch(text)):
        return None
    is_our_scale = parts[2] is None or _key(parts[2]) == keys[-1]
    return keys.index(_key(parts[1])) if is_our_scale and keys.count(_key(parts[1])) == 1 else None


def _key(score: str) -> str | float:
    is_number = re.fullmatch(_NUMBER, score) and len(score) < 20
    return meant(float(score.replace(",", "."))) if is_number else label_key(score)


def _mentioned(prose: str, names: Sequence[str]) -> set[int]:
    """Scores that the prose names as well: after "2", "or perhaps 3" leaves it open."""
    labels = [re.escape(label_key(name)) for name in sorted(names, key=len, reverse=True)]
    found = re.findall(rf"\b(?:{'|'.join([_NUMBER, *labels])})(?!\w)", label_key(prose))
    return {level for text in found if (level := _level(text, names)) is not None}
