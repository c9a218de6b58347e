"""What one run measures: which binary, on which trees, beside which peers."""

import sys
from dataclasses import dataclass
from pathlib import Path

ONE, MANY, MOST = 1, 200, 2000
"""The sizes that the targets speak of. Peers are never run on more than `MANY` workspaces."""

PEERS = {
    "marksman": ["marksman", "server"],
    "rumdl": ["rumdl", "check", "--no-cache", "."],
    "agnix": ["agnix", "--max-files", "20000", "."],
}


@dataclass(frozen=True)
class Plan:
    binary: str
    trees: dict[int, Path]
    """By the number of workspaces."""
    peers: list[str]
    """Those that were asked for and are on PATH."""
    folder: Path
    seed: int
    soak_steps: int
    is_copied: bool
    """Whether the trees hold copies of a real workspace."""

    @property
    def server(self) -> list[str]:
        return [self.binary, "--stdio"]

    def runs(self, peer: str, size: int) -> bool:
        return peer in self.peers and size <= MANY


def workspaces(size: int) -> str:
    return "1 workspace" if size == 1 else f"{size:,} workspaces"


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
