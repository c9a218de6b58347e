"""A server with other work on its hands: a code lens to count, a rename to plan, or an output that keeps growing."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import shapes
import usage
from client import Client
from latency import type_once
from plan import Plan, say
from prose import Prose
from results import Row, duration, percentile, within

KEYSTROKES, RENAMES = 500, 20
PAUSE = 0.03
"""Between two keystrokes, in seconds: faster than anyone types."""
STREAMED_CHARACTERS, WRITES_A_SECOND, STREAM_SECONDS = 1_500_000, 50, 10


def measure(plan: Plan) -> Iterator[Row]:
    say("a busy server")
    yield _behind_a_lens(plan, shapes.pipeline(plan.folder / "busy-runs", 5, 800), "800 runs")
    yield _behind_a_lens(plan, shapes.pipeline(plan.folder / "busy-stages", 100), "100 stages")
    yield _behind_a_rename(plan, shapes.with_notes(plan.folder / "busy-notes", 8000))
    yield _streaming(plan, shapes.pipeline(plan.folder / "busy-stream", 3))


def _settle(client: Client, file: Path) -> None:
    client.initialize()
    client.await_diagnostics(file, client.open(file))
    client.request("textDocument/codeLens", {"textDocument": {"uri": file.as_uri()}})
    client.await_rest()


def _behind_a_lens(plan: Plan, root: Path, name: str) -> Row:
    """As an editor does, it asks for the lens before each keystroke, and cancels the request when that has changed."""
    file, times = root / shapes.stage(2) / "CONTEXT.md", []
    with Client(plan.server, root) as client:
        _settle(client, file)
        for count in range(KEYSTROKES):
            lens = client.ask("textDocument/codeLens", {"textDocument": {"uri": file.as_uri()}})
            times.append(type_once(client, file, breaks=count % 2 == 0))
            client.notify("$/cancelRequest", {"id": lens})
            client.listen(PAUSE)
    remark = f"median {duration(median(times))}, of {len(times)}"
    return within(f"keystroke behind a code lens, p99, {name}", percentile(times, 0.99), 0.01, remark)


def _behind_a_rename(plan: Plan, root: Path) -> Row:
    """Each plan reads all the notes. The client never applies it."""
    file, times = root / shapes.stage(2) / "CONTEXT.md", []
    with Client(plan.server, root) as client:
        _settle(client, file)
        place = client.at(file, client.texts[file].index("voice.md")) | {"newName": "tone.md"}
        for count in range(RENAMES):
            client.ask("textDocument/rename", place)
            times.append(type_once(client, file, breaks=count % 2 == 0))
            client.await_rest()
    remark = f"median {duration(median(times))}"
    return within(f"keystroke behind a rename, slowest of {RENAMES}, 8,000 notes", max(times), 0.01, remark)


def _streaming(plan: Plan, root: Path) -> Row:
    """The contract of the stage that reads the output is open, so each write changes its cost."""
    prose, output = Prose("stream"), root / shapes.output(1, "run0")
    output.write_text(shapes.text_of(prose, STREAMED_CHARACTERS), encoding="utf-8")
    with Client(plan.server, root) as client, output.open("a", encoding="utf-8") as stream:
        _settle(client, root / shapes.stage(2) / "CONTEXT.md")
        start, used = time.perf_counter(), usage.cpu_seconds(client.pid)
        for _ in range(WRITES_A_SECOND * STREAM_SECONDS):
            print(prose.sentence(), file=stream, flush=True)
            client.listen(1 / WRITES_A_SECOND)
        share = (usage.cpu_seconds(client.pid) - used) / (time.perf_counter() - start)
    return Row(f"{WRITES_A_SECOND} writes a second to a 1.5 MB output", f"{share:.1%} of a core", "5%", share <= 0.05)
