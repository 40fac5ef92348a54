"""The text of an answer that a quiz system exported as HTML."""

import re

# A short-answer field of the same export is plain text, in which `x<y` is no tag.
MARKUP = re.compile(r"</[a-z]\w*>|<(?:br|img|p)\b[^<>]*>|&(?:[a-z]+\d*|#x?[\da-f]+);", re.I)
BLOCK = re.compile(r"(?=</?(?:p|br|div|li|tr|td|th|h\d|pre|blockquote)\b)", re.I)


def without_html(text: str) -> str:
    """Paragraphs become lines. A picture or an equation leaves its description."""
    if not MARKUP.search(text):
        return text
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(BLOCK.sub("\n", text))
    page.strip_tags(["script", "style"])
    for picture in page.css("img"):
        picture.replace_with(f"[{picture.attributes.get('alt') or 'picture'}]")
    lines = (" ".join(line.split()) for line in page.text().splitlines())
    return "\n".join(filter(None, lines))
