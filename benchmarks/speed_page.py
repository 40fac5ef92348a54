"""Draw the runs that pytest-benchmark saved as one page, by commit."""

import argparse
import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from shortscore.reports.document import Report, ReportTable, Section, columns
from shortscore.reports.figure import Figure, Panel, Point, Series
from shortscore.reports.renderers.pages import render_report
from shortscore.support import files
from shortscore.support.messages import counted, duration

MOST_COMMITS = 10
# The sections by the files of their benchmarks. Any other file's go to the last.
SECTIONS = {
    "test_learners.py": "Backends",
    "test_features.py": "Feature groups",
    None: "Other work",
}
# The benchmarks that a section's figure draws, by the start and end of their names.
DRAWN = {"Backends": ("fit[", "-1024]"), "Feature groups": ("feature_group[", "]")}
TIME_NOTE = "The median of its rounds. A time with * is by the clock, and the others are CPU time."
MEMORY_NOTE = "Of a new process that does this work once, with its libraries, inputs and any Java."
RATIO_NOTE = "The peer's time over the benchmark's, in the same run. Above 1, ours is faster."
KAPPA_NOTE = "On the test answers of ASAP's prompt 1. A feature group's is smo's, on it alone."


@dataclass(frozen=True)
class Measurement:
    seconds: float
    is_cpu_time: bool
    megabytes: int | None
    kappa: float | None
    ratios: dict[str, float]  # by peer


def short(name):
    return name.removeprefix("test_")


def measurements(run, peers):
    """By section and name."""
    seconds = {each["name"]: each["stats"]["median"] for each in run["benchmarks"]}
    found = {}
    for each in run["benchmarks"]:
        notes, own = each["extra_info"], each["stats"]["median"]
        section = SECTIONS.get(Path(each["fullname"].partition("::")[0]).name, SECTIONS[None])
        own_peers = [peer for peer in peers.get(each["name"], []) if peer in seconds and own]
        found[section, short(each["name"])] = Measurement(
            own,
            "process_time" in each["options"]["timer"],
            notes.get("peak MB"),
            notes.get("kappa"),
            {short(peer): seconds[peer] / own for peer in own_peers},
        )
    return found


def machine(run):
    """Without the host's name, since a page gets shared."""
    info = run["machine_info"]
    processor = info.get("cpu", {}).get("brand_raw", info["machine"])
    python = ".".join(info["python_version"].split(".")[:2])
    return f"{processor}, {info['system']}, Python {python}"


def by_commit(runs):
    """Oldest first. Of several runs on a commit, each benchmark's latest counts."""

    def age(run):
        info = run["commit_info"]
        return datetime.fromisoformat(info.get("time") or run["datetime"]), info["dirty"]

    runs, commits = sorted(runs, key=lambda run: (*age(run), run["datetime"])), {}
    # An earlier run may have timed a peer before any benchmark named it.
    notes = [(each["name"], each["extra_info"]) for run in runs for each in run["benchmarks"]]
    peers = {name: own["peers"] for name, own in notes if "peers" in own}
    for run in runs:
        label = run["commit_info"]["id"][:7] + "+" * run["commit_info"]["dirty"]
        commits.setdefault(label, {}).update(measurements(run, peers))
    return dict(list(commits.items())[-MOST_COMMITS:])


def row_order(name):
    """The backends' fits first, and sizes by their value."""
    return not name.startswith("fit["), re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def section_of(title, commits):
    id = title.lower().replace(" ", "-")
    names = sorted({n for own in commits.values() for s, n in own if s == title}, key=row_order)
    history = {name: [own.get((title, name)) for own in commits.values()] for name in names}

    def table(key, heading, kind, rows, note, labels=("Benchmark",)):
        heads = [*columns("text", *labels), *columns(kind, *commits)]
        kept = [row for row in rows if any(cell is not None for cell in row[len(labels) :])]
        return ReportTable(f"{id}-{key}", heading, heads, kept, [note])

    def rows(value):
        return [[name, *(m and value(m) for m in own)] for name, own in history.items()]

    ratios = [
        [name, peer, *(m and ratio_text(m.ratios.get(peer)) for m in own)]
        for name, own in history.items()
        for peer in dict.fromkeys(peer for m in own if m for peer in m.ratios)
    ]
    peer_labels = ("Benchmark", "Peer")
    blocks = [
        *trend(id, title, history, list(commits)),
        table("time", "Time", "seconds", rows(time_text), TIME_NOTE),
        table("memory", "Peak memory, in MB", "count", rows(lambda m: m.megabytes), MEMORY_NOTE),
        table("peers", "Times as fast as its peer", "decimal", ratios, RATIO_NOTE, peer_labels),
        table("kappa", "Kappa", "kappa", rows(lambda m: m.kappa), KAPPA_NOTE),
    ]
    return Section(id, title, blocks).finished("")


def time_text(measured):
    return duration(measured.seconds) + ("" if measured.is_cpu_time else "*")


def ratio_text(ratio):
    return ratio and f"{ratio:,.{2 if ratio < 10 else 0}f}"


def trend(id, title, history, commits):
    if title not in DRAWN or len(commits) < 2:
        return []
    (start, end), lines = DRAWN[title], []
    for name, own in history.items():
        if name.startswith(start) and name.endswith(end):
            first = next(m.seconds for m in own if m)
            points = [Point(place, m.seconds / first) for place, m in enumerate(own) if m]
            lines.append(Series(name.removeprefix(start).removesuffix(end), points))
    note = "A busy machine raises CPU time too. To see if a commit is slower, run the check."
    figure = Figure(
        f"{id}-trend",
        "A fit on 1,024 answers, by commit" if title == "Backends" else "Extraction, by commit",
        [Panel("", lines)],
        [note],
        size_title="Commit",
        kappa_title="Time over its first time",
        steps=commits,
    )
    return [figure]


def speed_report(runs):
    """Times from different machines can't be compared, so the latest run's machine is shown."""
    latest = max(runs, key=lambda run: run["datetime"])
    shown = [run for run in runs if machine(run) == machine(latest)]
    commits = by_commit(shown)
    warnings = list(latest.get("missing", []))
    if others := len(runs) - len(shown):
        warnings.append(f"Left out: {counted(others, 'run')} from another machine or Python.")
    subtitle = (
        f"The latest {counted(len(commits), 'commit')} measured on {machine(latest)}, on one core. "
        "A + marks uncommitted changes, and a dash what a run did not measure."
    )
    sections = [section_of(title, commits) for title in SECTIONS.values()]
    return Report("Speed by commit", subtitle, "", warnings, [], [s for s in sections if s.blocks])


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(".benchmarks"))
    folder, runs = parser.parse_args(arguments).folder, []
    for path in sorted(folder.glob("*/*.json")):
        try:
            run = json.loads(path.read_bytes())
            by_commit([run]), machine(run)
        except (ValueError, KeyError, TypeError):
            parser.error(f"{path} is not a whole run of pytest-benchmark. Move it away.")
        runs.append(run)
    if not runs:
        parser.error(f"{folder} holds no saved run. Run `tox -e benchmark` first.")
    report, page = speed_report(runs), folder / "speed.html"
    files.write_text(page, render_report(report))
    print(*report.warnings, f"Speed by commit: {page}", sep="\n")


if __name__ == "__main__":
    main()
