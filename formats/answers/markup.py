"""HTML as text that still says what its markup said."""

import html
import re
import zlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# A short-answer field of the same export is plain text, in which `x<y` is no tag.
MARKUP = re.compile(r"</[a-z]\w*>|<(?:br|img|p)\b[^<>]*>|&(?:[a-z]+\d*|#x?[\da-f]+);", re.I)
ONE_PARAGRAPH = re.compile(r"<p>([^<\n]*)</p>")
BLOCKS = {"p", "div", "li", "ul", "ol", "tr", "pre", "blockquote", *(f"h{n}" for n in range(1, 7))}
UNSEEN = {"script", "style", "annotation", "-comment"}
FORMULAS = {"msup": "^", "msub": "_", "mfrac": "/"}
LOWERED_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
STRUCK, FIXED_SPACE, INDENT = "\u0336", "\xa0", "\xa0" * 4
PIXELS_FOR_EACH_INDENT, DEEPEST = 30, 100


def without_html(text: str) -> str:
    if not MARKUP.search(text):
        return text
    if paragraph := ONE_PARAGRAPH.fullmatch(text):  # most are, and this is far quicker
        return " ".join(html.unescape(paragraph[1]).split())
    from selectolax.lexbor import LexborHTMLParser

    body = LexborHTMLParser(f"<body>{text}").body
    lines = [line for line in (_text(body, 0) if body else "").split("\n") if line.strip()]
    return "\n".join(map(_tidied, lines)).lstrip()


def _tidied(line: str) -> str:
    """Ordinary spaces collapse, as in a browser. Fixed ones at the start are indentation."""
    line = line.lstrip(" \t")
    return " " * (len(line) - len(line.lstrip())) + " ".join(line.split())


def _text(node: "LexborNode", depth: int, *, is_code: bool = False) -> str:
    tag = node.tag or ""
    if tag == "-text" or depth > DEEPEST:
        text = node.text().replace("\r", "")
        return text.expandtabs(4).replace(" ", FIXED_SPACE) if is_code else text
    if tag in UNSEEN:
        return ""
    if tag in ("br", "img"):
        return "\n" if tag == "br" else _picture(node)
    style = node.attributes.get("style") or ""
    is_code = is_code or tag in ("pre", "code") or bool(re.search(r"white-space: ?pre", style))
    children = list(node.iter(include_text=True))
    parts = [_text(child, depth + 1, is_code=is_code) for child in children]
    text = _marked(node, children, parts)
    if tag in ("s", "strike", "del") or "line-through" in style:
        # The stroke shows wherever the text does, and the scorer no longer sees the word.
        text = re.sub(rf"([^\s{STRUCK}]){STRUCK}?", rf"\1{STRUCK}", text)
    if margin := re.search(r"(?:margin|padding)-left: ?(\d{1,3})", style):
        text = _indented(text, int(margin[1]) // PIXELS_FOR_EACH_INDENT)
    return f"\n{text}\n" if tag in BLOCKS else text


def _marked(node: "LexborNode", children: list["LexborNode"], parts: list[str]) -> str:
    """An element's text, from that of its children."""
    text, filled = "".join(parts), [part.strip() for part in parts if part.strip()]
    match node.tag:
        case "sub" if text.isdecimal():
            return text.translate(LOWERED_DIGITS)
        case "sup" | "sub" if filled:
            runs_on = bool(node.next and node.next.text()[:1].isalnum())
            return ("^" if node.tag == "sup" else "_") + _as_one(text, runs_on=runs_on)
        case "msup" | "msub" | "mfrac":
            return FORMULAS[node.tag].join(map(_as_one, filled))
        case "msqrt":
            return f"√{_as_one(text)}"
        case "tr":
            cells = (p for p, own in zip(parts, children, strict=True) if own.tag in ("td", "th"))
            return " | ".join(" ".join(cell.split()) for cell in cells)
        case "ol" | "ul":
            items = (_indented(item, 1).strip() for item in filled)
            is_numbered = node.tag == "ol"
            return "\n".join(
                f"{f'{n}.' if is_numbered else '•'} {i}" for n, i in enumerate(items, 1)
            )
        case "a" if (address := node.attributes.get("href")) and address != text.strip():
            return f"{text} ({address})"
    return text


def _as_one(text: str, *, runs_on: bool = False) -> str:
    is_plain = re.fullmatch(r"-?\d+|[^\W\d]+", text.strip()) and not runs_on
    return text.rstrip(FIXED_SPACE).lstrip() if is_plain else f"({text.strip()})"


def _indented(text: str, steps: int) -> str:
    return "\n".join(INDENT * steps + line.lstrip(" ") for line in text.split("\n"))


def _picture(node: "LexborNode") -> str:
    """An equation is all in its description. Other pictures differ, though all be `image.png`."""
    description, source = (node.attributes.get(name) or "" for name in ("alt", "src"))
    if description and (not source or re.search("equation|latex", source + description, re.I)):
        return f"[{description}]"
    return f"[picture {zlib.crc32(source.encode()):08x}{description and f': {description}'}]"
