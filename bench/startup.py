"""A server from its spawn: the first diagnostics, the peak memory, and the CPU that it uses when left alone."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import tree
import usage
from client import BenchError, Client
from plan import MANY, MOST, ONE, PEERS, Plan, say, workspaces
from results import Row, at_least, duration, within

RUNS = 21
IDLE_SECONDS = 5
LIMITS = {ONE: 0.020, MOST: 0.050}


def measure(plan: Plan) -> Iterator[Row]:
    for size, root in plan.trees.items():
        name, file = workspaces(size), tree.open_file(root, size)
        say(f"start-up, {name}")
        first = median(_first_diagnostics(plan, root, file) for _ in range(RUNS))
        yield within(f"spawn to first diagnostics, {name}", first, LIMITS.get(size), f"median of {RUNS}")
        peak, idle = _at_rest(plan, root, file)
        yield Row(f"server's peak memory after a hover, {name}", f"{peak:.0f} MB")
        yield Row(f"CPU in {IDLE_SECONDS} idle seconds, {name}", duration(idle), "none (under 1 ms)", idle < 0.001)

        sooner = smaller = None
        if plan.runs("marksman", size):
            say(f"marksman, {name}")
            runs = [_marksman(root, file) for _ in range(5 if size == ONE else 1)]
            seconds, memory = median(run[0] for run in runs), median(run[1] for run in runs)
            yield Row(f"marksman's first answer, {name}", f"{duration(seconds)}, {memory:.0f} MB")
            sooner, smaller = seconds / first, memory / peak
        if size == ONE:
            yield at_least(f"sooner than marksman, {name}", sooner, 50)
        if size == MANY:
            yield at_least(f"less memory than marksman, {name}", smaller, 10)


def _first_diagnostics(plan: Plan, root: Path, file: Path) -> float:
    with Client(plan.server, root) as client:
        client.initialize()
        client.await_diagnostics(file, client.open(file))
        return time.perf_counter() - client.started


def _hover(client: Client, file: Path) -> object:
    client.initialize()
    client.open(file)
    answer = client.request("textDocument/hover", client.at(file, tree.cited_file(client.texts[file]).start("name")))
    if "error" in answer:
        raise BenchError(f"a hover failed: {answer['error']}")
    return answer.get("result")


def _at_rest(plan: Plan, root: Path, file: Path) -> tuple[float, float]:
    """The peak memory once the whole tree is checked and the tokenizer is loaded, and the CPU time after that."""
    with Client(plan.server, root) as client:
        if not _hover(client, file):
            raise BenchError("a hover on a path showed nothing")
        client.await_rest()
        before = usage.cpu_seconds(client.pid)
        client.listen(IDLE_SECONDS)
        return usage.megabytes(client.pid, peak=True), usage.cpu_seconds(client.pid) - before


def _marksman(root: Path, file: Path) -> tuple[float, float]:
    with Client(PEERS["marksman"], root, patience=1800) as client:
        _hover(client, file)
        return time.perf_counter() - client.started, usage.megabytes(client.pid, peak=True)
