"""Whether ten times the runs or notes costs `mv` and `stage rename` ten times the processor time."""

import resource
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import shapes
from growth import MOST_GROWTH
from plan import Plan, say
from results import Row, at_most, duration

REPEATS = 5
RENAME = "stage rename 1 other"
OUTPUT = shapes.output(1, "[topic]")


def measure(plan: Plan) -> Iterator[Row]:
    say("changes")
    by_runs = [_with_records(plan, count) for count in (100, 1000)]
    for name, line in (("mv", f"mv {OUTPUT} {OUTPUT.replace('part1', 'facts')}"), ("stage rename", RENAME)):
        yield _growth(plan, f"`{name}`, 100 to 1,000 runs with records", by_runs, line)

    by_notes = [shapes.with_backlinks(plan.folder / f"backlinks-{count}", count) for count in (2000, 20_000)]
    for name, line in (("mv", "mv shared/voice.md shared/sound.md"), ("stage rename", RENAME)):
        yield _growth(plan, f"`{name}`, 2,000 to 20,000 notes that link to it", by_notes, line)


def _with_records(plan: Plan, runs: int) -> Path:
    """Every run is a copy of the first, which the program itself has recorded and approved."""
    root = shapes.pipeline(plan.folder / f"recorded-{runs}", 2)
    for line in ("done 1", "approve 1", "done 2"):
        _run(plan, root, line)
    shutil.rmtree(root / ".icm" / "undo")
    for file in [file for file in root.rglob("*run0*") if file.is_file()]:
        text = file.read_text(encoding="utf-8")
        for run in range(1, runs):
            copy = file.with_name(file.name.replace("run0", f"run{run}"))
            copy.write_text(text.replace("run0", f"run{run}"), encoding="utf-8")
    return root


def _growth(plan: Plan, measure: str, roots: list[Path], line: str) -> Row:
    small, large = (median(_made_and_undone(plan, root, line) for _ in range(REPEATS)) for root in roots)
    return at_most(f"{measure} ({duration(small)}, {duration(large)})", large / small, MOST_GROWTH)


def _made_and_undone(plan: Plan, root: Path, line: str) -> float:
    seconds = _run(plan, root, line)
    _run(plan, root, "undo")
    return seconds


def _run(plan: Plan, root: Path, line: str) -> float:
    """A command's time on the processor."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([plan.binary, *line.split()], cwd=root, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
