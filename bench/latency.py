"""A warm server: from a keystroke to its diagnostics, and from a question to its answer."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import tree
from client import BenchError, Client
from plan import MOST, ONE, Plan, say, workspaces
from results import Row, at_most, duration, percentile, within

ROUNDS, SAMPLES = 20, 100
QUESTIONS = ("definition", "completion", "hover")
KEYSTROKE = "keystroke to diagnostics"
FLOOR = "a request with nothing to do (the floor)"
EARLY = "keystroke just after the spawn"


def measure(plan: Plan) -> Iterator[Row]:
    say("latency")
    samples: dict[tuple[str, int], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        sessions = {}
        for size, root in plan.trees.items():
            client, file = stack.enter_context(Client(plan.server, root)), tree.open_file(root, size)
            client.initialize()
            client.await_diagnostics(file, client.open(file))
            samples[EARLY, size] += _type(client, file)
            _ask(client, file, "hover")
            client.await_rest()
            sessions[size] = client, file
        # The sizes take turns, so that a noisy moment of the machine falls on them all.
        for _ in range(ROUNDS):
            for size, (client, file) in sessions.items():
                samples[KEYSTROKE, size] += _type(client, file)
                samples[FLOOR, size] += _idle(client)
                for question in QUESTIONS:
                    samples[question, size] += _ask(client, file, question)

    p99 = {key: percentile(times, 0.99) for key, times in samples.items()}
    for name, limit in {FLOOR: None, EARLY: None, KEYSTROKE: 0.005, **dict.fromkeys(QUESTIONS, 0.002)}.items():
        for size in plan.trees:
            remark = f"median {duration(median(samples[name, size]))}, of {len(samples[name, size]):,}"
            yield within(f"{name}, p99, {workspaces(size)}", p99[name, size], limit, remark)
        if name == KEYSTROKE and {ONE, MOST} <= plan.trees.keys():
            yield at_most(f"keystroke, p99, {MOST:,} against {ONE}", p99[name, MOST] / p99[name, ONE], 1.5)


def type_once(client: Client, file: Path, *, breaks: bool) -> float:
    """Breaks a path with one letter or fixes it again, so that the keystroke must change the diagnostics."""
    at = tree.cited_file(client.texts[file]).end("name")
    start = time.perf_counter()
    version = client.edit(file, at, at, "x") if breaks else client.edit(file, at - 1, at, "")
    diagnostics = client.await_diagnostics(file, version)
    seconds = time.perf_counter() - start
    if any(found["code"] == "broken-path" for found in diagnostics) != breaks:
        raise BenchError(f"the diagnostics of version {version} are stale: {diagnostics}")
    return seconds


def _type(client: Client, file: Path) -> list[float]:
    return [type_once(client, file, breaks=count % 2 == 0) for count in range(SAMPLES)]


def _ask(client: Client, file: Path, question: str) -> list[float]:
    place = client.at(file, tree.cited_file(client.texts[file]).start("name"))
    times = []
    for _ in range(SAMPLES):
        start = time.perf_counter()
        answer = client.request(f"textDocument/{question}", place)
        times.append(time.perf_counter() - start)
        if not answer.get("result"):
            raise BenchError(f"{question} on a path gave nothing: {answer}")
    return times


def _idle(client: Client) -> list[float]:
    """Asks about a document that is no file, which costs only the way to the worker and back."""
    place = {"textDocument": {"uri": "untitled:nothing"}, "position": {"line": 0, "character": 0}}
    times = []
    for _ in range(SAMPLES):
        start = time.perf_counter()
        client.request("textDocument/definition", place)
        times.append(time.perf_counter() - start)
    return times
