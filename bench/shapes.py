"""One workspace that is large in one way: many stages, many runs, many notes or one long input."""

from pathlib import Path

import tree
from prose import Prose, table

NOTE = "shared/notes/note-0.md"
"""The note that the contracts of `with_notes` read, and that other notes link to."""


def stage(number: int) -> str:
    """The folder of a stage, counted from 1."""
    return f"stages/{number:03}-step"


def output(number: int, run: str) -> str:
    return f"{stage(number)}/output/{run}-part{number}.md"


def pipeline(root: Path, stages: int, runs: int = 1) -> Path:
    """Each stage reads the one before it, and has written its output in every run."""
    prose = Prose(root.name)
    numbers = range(1, stages + 1)
    routes = table(["Task", "Go To"], [[f"Make part {number}", f"`{stage(number)}/CONTEXT.md`"] for number in numbers])
    drawn = "".join(f"    ├── {Path(stage(number)).name}/\n" for number in numbers)
    files = {"CLAUDE.md": f"# Studio\n\n```\n./\n└── stages/\n{drawn}```\n", "CONTEXT.md": f"# Router\n\n{routes}\n"}
    files["shared/voice.md"] = prose.reference("Voice")
    for number in numbers:
        files[f"{stage(number)}/CONTEXT.md"] = _contract(prose, number)
        files[f"{stage(number)}/references/guide-{number}.md"] = prose.reference("Guide")
    for run in range(runs):
        files[f"input/run{run}-brief.md"] = prose.paragraph()
        files |= {output(number, f"run{run}"): prose.paragraph() for number in numbers}
    (root / ".git").mkdir(parents=True)
    tree.write(root, files)
    return root


def with_notes(root: Path, notes: int) -> Path:
    """Three stages beside a vault, in which each note has three wikilinks."""
    prose = Prose(root.name)
    pipeline(root, 3)
    for number in range(notes):
        links = ", ".join(f"[[note-{prose.random.randrange(notes)}]]" for _ in range(2))
        text = f"# Note {number}\n\n{prose.paragraph()}\n\nSee {links} and [[note-{number // 10}]].\n"
        tree.write(root, {f"shared/notes/note-{number}.md": text})
    with (root / "CONTEXT.md").open("a", encoding="utf-8") as router:
        router.write(f"\nStart from `{NOTE}`.\n")
    return root


def with_backlinks(root: Path, notes: int) -> Path:
    """Three stages beside notes that each link to the one reference and to the first stage."""
    pipeline(root, 3)
    text = f"See [the voice](../shared/voice.md), [[voice]] and [the stage](../{stage(1)}/CONTEXT.md).\n"
    tree.write(root, {f"notes/note-{number}.md": f"# Note {number}\n\n{text}" for number in range(notes)})
    return root


def text_of(prose: Prose, length: int) -> str:
    """Sections of filler, of at least `length` characters in all."""
    sections: list[str] = []
    while length > 0:
        sections.append(f"## {prose.phrase()}\n\n{prose.block()}\n\n{prose.block()}\n\n")
        length -= len(sections[-1])
    return "".join(sections)


def _contract(prose: Prose, number: int) -> str:
    first = "../../input/[topic]-brief.md" if number == 1 else f"../../{output(number - 1, '[topic]')}"
    inputs = [
        ["Material", f"`{first}`", "Full file"],
        ["Reference", "`../../shared/voice.md`", '"Rules"'],
        ["Reference", f"`references/guide-{number}.md`", "Full file"],
    ]
    steps = "\n".join(f"{step}. {prose.sentence()}" for step in range(1, 6))
    return (
        f"# Stage {number:03}: Step\n\n## Inputs\n\n{table(['Source', 'File', 'Section'], inputs)}\n\n"
        f"## Process\n\n{steps}\n\n## Outputs\n\n- `output/[topic]-part{number}.md`\n"
    )
