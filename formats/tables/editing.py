"""Changes some cells of a CSV or TSV file, and leaves every other character as it was."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass

from .delimited import records


@dataclass(frozen=True)
class EditableText:
    text: str
    encoding: str
    separator: str

    def with_cells(self, changes: Mapping[int, Mapping[int, str]]) -> bytes:
        """`changes` are by the row's number, as in `Grid.row_numbers`, and the column."""
        lines = io.StringIO(self.text, newline="").readlines()
        for number, span, _, _ in list(records(lines, self.separator)):
            if number in changes:
                edited = self._edited("".join(lines[span.start : span.stop]), changes[number])
                lines[span.start : span.stop] = [edited] + [""] * (len(span) - 1)
        return "".join(lines).encode(self.encoding)

    def _edited(self, record: str, changes: Mapping[int, str]) -> str:
        body, sign = record.rstrip("\r\n"), re.escape(self.separator)
        cells = re.findall(rf'( *"(?:[^"]|"")*"|[^{sign}]*){sign}', body + self.separator)
        quotes_all = all(cell.startswith('"') for cell in cells if cell)
        cells += [""] * (max(changes) + 1 - len(cells))
        for column, new in changes.items():
            text = new.encode(self.encoding, "xmlcharrefreplace").decode(self.encoding)
            is_quoted = quotes_all or re.search(f'["\r\n{sign}]', text)
            cells[column] = '"' + text.replace('"', '""') + '"' if is_quoted else text
        return self.separator.join(cells) + record[len(body) :]
