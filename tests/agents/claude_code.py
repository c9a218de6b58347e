"""Runs the real Claude Code against the stand-in for its model, with no account and no network but loopback."""

import socket
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from stand_in import Call, StandIn


class ClaudeCode:
    """One installation with a home of its own, so that a later turn can go on with an earlier one's conversation."""

    def __init__(self, program: Path, folder: Path, path: str = "/usr/bin:/bin") -> None:
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            message = "this runs only where there is no network but loopback; start it with .ci/agents"
            raise SystemExit(message)
        self.program, self.folder = program, folder
        self.model, self.home = StandIn(), tempfile.TemporaryDirectory()
        # Nothing is inherited, so no account and no settings of whoever runs the test are in play.
        self.environment = {
            "PATH": path,
            "HOME": self.home.name,
            "TMPDIR": self.home.name,
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.model.server_port}",
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.model.shutdown()
        self.model.server_close()
        self.home.cleanup()

    def turn(self, prompt: str, calls: Sequence[Call], options: Sequence[str | Path] = ()) -> str:
        """Has the model make some calls and stop. Gives all the text that reached it."""
        model = self.model
        model.heard.clear()
        model.calls.extend(calls)
        result = subprocess.run(
            [self.program, "--print", prompt, *options],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        if result.returncode != 0 or model.calls or any(model.errands.values()) or not model.heard:
            message = f"Claude Code stopped early in {self.folder}, or failed:\n{result.stdout}{result.stderr}"
            raise RuntimeError(message)
        return "\n".join(model.heard)
