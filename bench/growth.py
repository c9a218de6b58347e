"""Within one workspace: whether ten times the size costs ten times the processor time."""

import resource
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import shapes
import usage
from client import BenchError, Client
from plan import Plan, say
from prose import Prose
from results import Row, at_most, duration, within

REPEATS = 7
MOST_GROWTH = 12
TRACED_CHARACTERS = 300_000
"""A little over 50,000 tokens of filler."""


def measure(plan: Plan) -> Iterator[Row]:
    say("growth")
    by_stages = [shapes.pipeline(plan.folder / f"stages-{count}", count) for count in (50, 500)]
    for command in ("check", "status"):
        yield _growth(f"`{command}`, 50 to 500 stages", [_run(plan, root, command)[1] for root in by_stages])

    *by_runs, most = (shapes.pipeline(plan.folder / f"runs-{count}", 5, count) for count in (80, 800, 2000))
    yield _growth("`status`, 80 to 800 runs", [_run(plan, root, "status")[1] for root in by_runs])
    yield within("`status`, 2,000 runs of five stages", _run(plan, most, "status")[0], 1)

    by_notes = [shapes.with_notes(plan.folder / f"notes-{count}", count) for count in (800, 8000)]
    rename = "stage rename 2 other --dry-run"
    yield _growth("`stage rename`, 800 to 8,000 notes", [_run(plan, root, rename)[1] for root in by_notes])
    yield _growth("find references, 800 to 8,000 notes", [_references(plan, root) for root in by_notes])
    yield _trace(plan)


def _growth(measure: str, seconds: list[float]) -> Row:
    small, large = seconds
    return at_most(f"{measure} ({duration(small)}, {duration(large)})", large / small, MOST_GROWTH)


def _children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _run(plan: Plan, root: Path, line: str) -> tuple[float, float]:
    """A command's median time on the clock, and on the processor."""
    clock, processor = [], []
    for _ in range(REPEATS):
        start, used = time.perf_counter(), _children_seconds()
        subprocess.run([plan.binary, *line.split()], cwd=root, capture_output=True, check=True)
        clock.append(time.perf_counter() - start)
        processor.append(_children_seconds() - used)
    return median(clock), median(processor)


def _references(plan: Plan, root: Path) -> float:
    """The processor time of a server's first search, after its first check."""
    file, times = root / "CONTEXT.md", []
    for _ in range(3):
        with Client(plan.server, root) as client:
            client.initialize()
            client.await_diagnostics(file, client.open(file))
            client.await_rest()
            place = client.at(file, client.texts[file].index(shapes.NOTE)) | {"context": {"includeDeclaration": True}}
            used = usage.cpu_seconds(client.pid)
            if len(client.request("textDocument/references", place).get("result") or []) < 10:
                raise BenchError("find references missed some wikilinks")
            times.append(usage.cpu_seconds(client.pid) - used)
    return median(times)


def _trace(plan: Plan) -> Row:
    """A whole output of 100 lines, half of them taken from a long handoff."""
    root, prose = shapes.pipeline(plan.folder / "long-input", 2), Prose("trace")
    source = shapes.text_of(prose, TRACED_CHARACTERS)
    (root / shapes.output(1, "run0")).write_text(source, encoding="utf-8")
    lines = prose.random.sample([line for line in source.splitlines() if line.endswith(".")], 50)
    lines += [prose.sentence() for _ in range(50)]
    (root / shapes.output(2, "run0")).write_text("\n".join(lines), encoding="utf-8")
    seconds = _run(plan, root, f"trace {shapes.output(2, 'run0')}")[0]
    return within("`trace` of 100 lines, for a stage of 50,000 tokens", seconds, 0.05)
