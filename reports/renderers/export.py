"""A run's tables and figures as files of their own, for papers and slides."""

from pathlib import Path

import vl_convert

from ...support import files
from ..document import Report
from .figures import figure_svg
from .table_formats import as_csv, as_latex, as_markdown, file_name

TABLE_FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}


def export_all(report: Report, folder: Path) -> list[Path]:
    """Write tables/ID.{csv,md,tex} and figures/ID.{svg,pdf} in `folder`, and return the paths."""
    contents = {
        folder / "tables" / f"{file_name(id)}.{suffix}": write(table).encode()
        for id, table in report.tables.items()
        for suffix, write in TABLE_FORMATS.items()
    }
    for id, figure in report.figures.items():
        svg, stem = figure_svg(figure), folder / "figures" / file_name(id)
        contents[stem.with_suffix(".svg")] = svg.encode()
        contents[stem.with_suffix(".pdf")] = vl_convert.svg_to_pdf(svg)
    for path, content in contents.items():
        files.write_bytes(path, content)
    return list(contents)
