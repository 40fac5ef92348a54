"""Messages as the page shows them. The page has fields where the command line has flags."""

import re

FIELDS = {
    "id": "Who answered",
    "prompt": "Which question",
    "text": "The answers",
    "score": "Scores given so far",
}
QUOTED = re.compile(r"(?<!\w)'.*?'(?!\w)|“.*?”", re.DOTALL)  # users' text, which stays as it is
FLAG = re.compile(r"(?<![\w-])(--[a-z]|-o\b)")


def for_the_page(message: str) -> str:
    """Advice on flags is reworded or left out, and a command stands in quotation marks."""
    for role, label in FIELDS.items():
        message = re.sub(rf"give --{role}-column '[^']*'", f"choose it for “{label}”", message)
    message = re.sub(r"--\w+-column and --\w+-column both name", "Two of these are both", message)
    message = message.replace("\0", "")
    quoted = QUOTED.findall(message)
    places = iter(range(len(quoted)))
    masked = QUOTED.sub(lambda _: f"\0{next(places)}\0", message)
    sentences = map(_without_flags, re.split(r"(?<=\.) (?=[A-Z`-])", masked))
    # Where every sentence has a flag, the cause matters more.
    kept = " ".join(filter(None, sentences)) or re.sub(r"--(?=[a-z])", "", masked)
    kept = re.sub(r"`([^`]*)`", r"“\1”", kept)
    return re.sub(r"\0(\d+)\0", lambda place: quoted[int(place[1])], kept)


def _without_flags(sentence: str) -> str:
    """Of "Mend it, or give --scale.", the first cure is left."""
    if not FLAG.search(sentence):
        return sentence
    cures = [each for each in re.split(r", (?:or|and) ", sentence) if not FLAG.search(each)]
    kept = ", or ".join(cure for cure in cures if " " in cure).rstrip(".")
    return kept and f"{kept[0].upper()}{kept[1:]}."
