"""Holds that Layer 0 has just the maps, rules and imports that Claude Code sends. `.ci/agents` runs this."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from claude_code import ClaudeCode
from layouts import Layout
from stand_in import Call


def layer_zero(binary: Path, layout: Layout) -> set[Path]:
    command: list[str | Path] = [binary, "cost", layout.contract.parent, "--format", "json"]
    cost = json.loads(subprocess.run(command, cwd=layout.top, stdout=subprocess.PIPE, check=True).stdout)
    return {(layout.top / item["path"]).resolve() for item in cost["stages"][0]["items"] if item["layer"] == 0}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="icm-lsp")
    parser.add_argument("claude", type=Path, help="Claude Code")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=40, help="how many layouts to try")
    parser.add_argument("--keep", action="store_true", help="leave the layouts in the temporary folder")
    arguments = parser.parse_args()

    sent_files = unsent_files = differences = 0
    for seed in range(arguments.first, arguments.first + arguments.count):
        with tempfile.TemporaryDirectory() as scratch:
            parent = tempfile.mkdtemp(prefix=f"layout-{seed}-") if arguments.keep else scratch
            layout = Layout(Path(parent).resolve() / "project", seed)
            with ClaudeCode(arguments.claude.resolve(), layout.top) as claude:
                text = claude.turn("Hello.", [Call("Read", {"file_path": str(layout.contract)})])
            sent = {file for word, file in layout.files_by_word.items() if word in text}
            for file in sorted(sent ^ layer_zero(arguments.binary.resolve(), layout)):
                print(f"seed {seed}: {file} is {'sent but not counted' if file in sent else 'counted but not sent'}")
                differences += 1
            sent_files += len(sent)
            unsent_files += len(layout.files_by_word) - len(sent)
    print(f"{arguments.count} layouts, {sent_files} files sent, {unsent_files} not sent, {differences} differences")
    return int(differences > 0 or sent_files == 0)


if __name__ == "__main__":
    sys.exit(main())
