"""What a spreadsheet shows, and saves, in place of a cell that it could not calculate.

An answer such as `-x + 2` or `=mc2` becomes one when a CSV is opened and saved again.
"""

import re
from collections.abc import Sequence

ERRORS_BY_LANGUAGE = {
    "English": "#NAME? #VALUE! #REF! #DIV/0! #NUM! #N/A #NULL! #SPILL! #CALC! #FIELD! #ERROR! "
    "#BLOCKED! #UNKNOWN! #CONNECT! #BUSY! #GETTING_DATA #PYTHON! #TIMEOUT! #EXTERNAL!",
    "German": "#WERT! #BEZUG! #ZAHL! #NV #ÜBERLAUF! #KALK!",
    "French": "#NOM? #VALEUR! #NOMBRE! #NUL!",
    "Spanish": "#¿NOMBRE? #¡VALOR! #¡REF! #¡DIV/0! #¡NUM! #N/D #¡NULO!",
    "Portuguese and Italian": "#NOME? #VALOR! #NÚM! #NULO! #VALORE! #RIF! #NULLO!",
    "Dutch": "#NAAM? #WAARDE! #VERW! #DEEL/0! #GETAL! #N/B #LEEG!",
    "Nordic": "#NAMN? #NAVN? #NIMI? #VÄRDEFEL! #VERDI! #VÆRDI! #ARVO! #REFERENS! #SAKNAS! #I/T",
    "Polish and Czech": "#NAZWA? #ARG! #ADR! #DZIEL/0! #LICZBA! #N/D! #NÁZEV? #HODNOTA! #ODKAZ!",
    "Russian": "#ИМЯ? #ЗНАЧ! #ССЫЛКА! #ДЕЛ/0! #ЧИСЛО! #Н/Д #ПУСТО!",
    "Turkish": "#AD? #DEĞER! #BAŞV! #SAYI/0! #SAYI! #YOK",
}
ERRORS = frozenset(" ".join(ERRORS_BY_LANGUAGE.values()).split())
LIBREOFFICE_ERROR = re.compile(r"(Err|Fehler|Fout|Errore?|Erro) ?:5\d\d")


def error_cells(columns: Sequence[Sequence[str]]) -> frozenset[tuple[int, int]]:
    """The row and column of each."""
    return frozenset(
        (row, column)
        for column, cells in enumerate(columns)
        if _may_hold_error("".join(cells))
        for row, cell in enumerate(cells)
        if _may_hold_error(cell) and _is_error(cell.strip())
    )


def _may_hold_error(text: str) -> bool:
    return "#" in text or ":5" in text


def _is_error(text: str) -> bool:
    # French puts a space before ? and !.
    return len(text) < 20 and bool(
        "".join(text.split()) in ERRORS or LIBREOFFICE_ERROR.fullmatch(text)
    )
