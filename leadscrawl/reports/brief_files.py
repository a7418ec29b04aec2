"""The brief as two files."""

from collections.abc import Iterable
from pathlib import Path

from leadscrawl.config.output_files import output_file
from leadscrawl.config.project import Config
from leadscrawl.reports.brief import Brief, write_brief_workbook
from leadscrawl.reports.brief_page import brief_page

_ENDINGS = (".xlsx", ".html")


def save_brief(
    brief: Brief, place: Path, config: Config, inputs: Iterable[str] = ()
) -> tuple[Path, Path]:
    """Write the workbook and the page, into a folder or under a name with either ending or none.

    Neither replaces an older file unless both could be made.
    """
    place = place.expanduser()
    if place.is_dir():
        place /= brief.file_name
    elif place.suffix.lower() in _ENDINGS:
        place = place.with_suffix("")
    workbook, page = (place.with_name(place.name + ending) for ending in _ENDINGS)
    read = list(inputs)
    with output_file(workbook, config, read) as sheets, output_file(page, config, read) as text:
        write_brief_workbook(brief, sheets)
        text.write(brief_page(brief).encode())
    return workbook, page
