"""Seeded projects of maps, rules and imports. Each file holds a word of its own, which shows wherever it is sent."""

import json
import os
from pathlib import Path
from random import Random

MAPS = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/AGENTS.md"]
FOLDERS = ["", "notes/", "Shop Notes/", "_shared/", "été/", ".hidden/"]
EXTENSIONS = [".md"] * 8 + [".txt", ".json", ".MD", "", ".mdc", ".tsv", ".markdown"]
# Ways to write an import, and ways to seem to.
SPELLINGS = [
    *["@{}"] * 6,
    *[f"See @{{}}{mark} More." for mark in ".;,:?!)]"],
    *["@{}#part", "**@{}**", "*@{}*, too", "(see @{})", "[@{}](elsewhere)", "## @{}", "> @{}", "- @{}", "1. @{}"],
    *["| File |\n|---|\n| @{} |", "<!-- why --> @{}", "- soon <!-- @{} -->", "`code`@{}"],
    *["(@{})", "[@{}]", '"@{}"', '@"{}"', "@{}'s", "me@{}", "\\@{}", "`@{}`", "|File|\n|---|\n|@{}|"],
    *["```\n@{}\n```", "<!-- @{} -->", "Not <!-- @{} --> now."],
]
FRONT_MATTER = [
    *[""] * 4,
    *[f"---\n{fields}\n---\n" for fields in ["name: rule", "paths:", "paths: []", 'paths: "**"', "paths: src/**"]],
    *[f"---\npaths:\n  - {pattern}\n---\n" for pattern in ['"**/*.md"', "stages/**", '"**/01-*/*.{md,txt}"', "02-*"]],
]


class Layout:
    """One project, written under `top`."""

    def __init__(self, top: Path, seed: int) -> None:
        self.top = top
        self.random = Random(seed)
        self.files_by_word: dict[str, Path] = {}
        self.imported: list[Path] = []
        workspace = top / self.random.choice(["", "", "shop"])
        self.contract = workspace / "stages/01-plan/CONTEXT.md"
        (top / ".git").mkdir(parents=True)
        self.contract.parent.mkdir(parents=True)
        self.contract.write_text("# Plan\n")
        (workspace / "CONTEXT.md").write_text("# Router\n")
        for folder in dict.fromkeys([top, workspace, self.contract.parent]):
            self.add_maps(folder, workspace)
            self.add_rules(folder)
        self.add_excludes()

    def add_maps(self, folder: Path, workspace: Path) -> None:
        # A nested workspace has two cases that are left out. Its only map is counted even if it is an AGENTS.md that
        # the top's CLAUDE.md shuts out. And whether its CLAUDE.md shuts out a stage's depends on where one starts.
        above = self.top if folder == workspace else workspace
        is_left_out = self.top not in (folder, workspace) and any((above / name).exists() for name in MAPS[:3])
        for name in MAPS:
            if self.random.random() < 0.25 and not (is_left_out and "AGENTS" in name):
                self.write(folder / name, depth=0)
        if not (folder / "CLAUDE.md").exists() and (folder / "AGENTS.md").exists() and self.random.random() < 0.2:
            (folder / "CLAUDE.md").symlink_to("AGENTS.md")

    def add_rules(self, folder: Path) -> None:
        rules = folder / ".claude/rules"
        for _ in range(self.random.choice([0, 0, 1, 3])):
            name = self.random.choice(["", "deep/"]) + self.new_name(self.random.choice([".md"] * 4 + [".txt"]))
            self.write(rules / name, depth=3, opening=self.random.choice(FRONT_MATTER))
        if self.random.random() < 0.2:
            library = self.top / self.new_name("")
            self.write(library / self.new_name(".md"), depth=3)
            rules.mkdir(parents=True, exist_ok=True)
            (rules / "linked").symlink_to(library)

    def add_excludes(self) -> None:
        files = list(self.files_by_word.values())
        for name in ["settings.json", "settings.local.json"]:
            if files and self.random.random() < 0.3:
                file = self.random.choice(files)
                patterns = [f"**/{file.name}", str(file), file.name, f"**/{file.parent.name}/*", "**/rules/linked/**"]
                (self.top / ".claude").mkdir(exist_ok=True)
                settings = {"claudeMdExcludes": self.random.sample(patterns, 2)}
                (self.top / ".claude" / name).write_text(json.dumps(settings))

    def new_name(self, extension: str) -> str:
        return f"file{len(self.files_by_word)}{extension}"

    def write(self, file: Path, depth: int, opening: str = "") -> None:
        """Writes a file, and those that it imports or seems to."""
        word = f"WORD{len(self.files_by_word)}END"
        self.files_by_word[word] = file
        file.parent.mkdir(parents=True, exist_ok=True)
        # The first lines of a map are read as orders, and an order is no import.
        paragraphs = [f"{opening}# Title", word, "Plain words.", "More plain words.", "## Further"]
        for _ in range(self.random.choice([[2, 4], [0, 1, 2], [1], [0, 1], [1], [0, 1], [0]][depth])):
            written = os.path.relpath(self.target(depth), file.parent)
            written = self.random.choice(["", "", "./"]) + written.replace(" ", self.random.choice(["\\ "] * 4 + [" "]))
            paragraphs += [self.random.choice(SPELLINGS).format(written), "Then plain words."]
        file.write_text("\n\n".join(paragraphs) + "\n")

    def target(self, depth: int) -> Path:
        """A new file, or now and then one that is imported already, which may close a circle."""
        if self.imported and self.random.random() < 0.15:
            return self.random.choice(self.imported)
        file = self.top / (self.random.choice(FOLDERS) + self.new_name(self.random.choice(EXTENSIONS)))
        self.imported.append(file)
        self.write(file, depth + 1)
        return file
