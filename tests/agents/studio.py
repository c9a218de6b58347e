"""A workspace of three stages, in which Claude Code works with the plugin."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any, Literal

from claude_code import ClaudeCode
from stand_in import Call

HERE = Path(__file__).resolve().parent
PLUGIN = HERE.parents[1] / "editors/claude-code"

VOICE = "shared/voice.md"
NOTES_CONTRACT = "stages/01-notes/CONTEXT.md"
DRAFT_CONTRACT = "stages/02-draft/CONTEXT.md"
LETTER_CONTRACT = "stages/03-letter/CONTEXT.md"
CALL = "stages/01-notes/input/ames-call.md"
NOTES = "stages/01-notes/output/ames-notes.md"
DRAFT = "stages/02-draft/output/ames-draft.md"
LETTER = "stages/03-letter/output/ames-letter.md"

FILES = {
    "CLAUDE.md": "# Speeches\n",
    VOICE: "# Voice\n## Tone\nWarm, and never longer than a toast.\n## Fees\nA speech costs 400.\n",
    CALL: "Her brother marries in June, on a boat.\n",
    "stages/01-notes/input/bell-call.md": "He retires after forty years at the mill.\n",
    NOTES_CONTRACT: """# Notes
## Inputs
- `input/[client]-call.md`
## Process
1. Write up the call.
## Human check
Read the notes before stage 02 runs.
## Outputs
- `output/[client]-notes.md`
""",
    DRAFT_CONTRACT: """# Draft
## Inputs
- `../01-notes/output/[client]-notes.md`
- `../../shared/voice.md` § Tone
## Process
1. Draft the speech.
## Outputs
- `output/[client]-draft.md`
""",
    LETTER_CONTRACT: """# Letter
## Inputs
- `../02-draft/output/[client]-draft.md`
- `../../shared/voice.md` § Fees
## Process
1. Write the letter that goes with it.
## Outputs
- `output/[client]-letter.md`
""",
}


class Studio:
    """Every run that it speaks of is `ames`."""

    def __init__(self, scratch: Path, binary: Path, claude: Path) -> None:
        self.top, self.binary, self.log = scratch / "speeches", binary, scratch / "questions"
        for name, text in FILES.items():
            self.save(name, text)
        (self.top / ".git").mkdir()
        (scratch / "bin").mkdir()
        (scratch / "bin/icm-lsp").symlink_to(binary)
        self.claude = ClaudeCode(claude, self.top, f"{scratch / 'bin'}:/usr/bin:/bin")

    def save(self, name: str, text: str) -> None:
        (self.top / name).parent.mkdir(parents=True, exist_ok=True)
        (self.top / name).write_text(text)

    def text(self, name: str) -> str | None:
        return (self.top / name).read_text() if (self.top / name).exists() else None

    def read(self, *names: str) -> list[Call]:
        return [Call("Read", {"file_path": str(self.top / name)}) for name in names]

    def write(self, name: str, text: str) -> list[Call]:
        return [Call("Write", {"file_path": str(self.top / name), "content": text})]

    def edit(self, name: str, old: str, new: str) -> list[Call]:
        return [Call("Edit", {"file_path": str(self.top / name), "old_string": old, "new_string": new})]

    def shell(self, command: str) -> list[Call]:
        return [Call("Bash", {"command": command})]

    def context(self, stage: str) -> list[Call]:
        return [Call("mcp__plugin_icm_icm__context", {"stage": stage, "run": "ames"})]

    def subagent(self, calls: list[Call]) -> list[Call]:
        return [self.claude.model.delegate(calls)]

    def talk(
        self,
        calls: list[Call],
        *,
        person: Literal["yes", "no"] | None = None,
        goes_on: bool = False,
        prompt: str = "Work on ames.",
    ) -> str:
        """One turn, in which only the plugin has any reason to ask. Gives all the text that reached the model."""
        options: list[str | Path] = ["--plugin-dir", PLUGIN, "--permission-mode", "acceptEdits"]
        options += ["--allowedTools", "Bash,mcp__plugin_icm_icm"]
        if goes_on:
            options += ["--continue"]
        if person:
            server = {"command": sys.executable, "args": ["-B", str(HERE / "person.py"), person, str(self.log)]}
            options += ["--mcp-config", json.dumps({"mcpServers": {"person": server}})]
            options += ["--permission-prompt-tool", "mcp__person__decide"]
        return self.claude.turn(prompt, calls, options)

    def questions(self) -> list[str]:
        """The name of the file of each call that the person was asked about, or else its command."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        calls = [json.loads(line)["input"] for line in lines]
        return [call.get("command") or str(Path(call["file_path"]).relative_to(self.top)) for call in calls]

    def run(self, *words: str) -> str:
        return subprocess.run([self.binary, *words], cwd=self.top, stdout=subprocess.PIPE, text=True, check=True).stdout

    def rows(self, field: str, *words: str) -> list[dict[str, Any]]:
        return list(json.loads(self.run(*words, "--format", "json"))[field])

    def stages(self) -> list[dict[str, Any]]:
        return self.rows("stages", "status", "--run", "ames")

    def reads(self, stage: str) -> dict[str, str]:
        return {row["path"]: row["read"] for row in self.rows("inputs", "reads", stage, "--run", "ames")}

    def authors(self, output: str) -> list[str]:
        return [version["by"] for version in self.rows("versions", "history", output)]
