"""Trees of workspaces: copies of a real one, or seeded ones with three stages, 55 markdown files and no fault."""

import re
import shutil
from pathlib import Path

from client import BenchError
from prose import NOUNS, Prose, table

STAGES = ("01-script", "02-design", "03-build")
VOICE = "../../shared/voice.md"


def workspace_name(number: int) -> str:
    return f"studio-{number:04}"


def open_file(root: Path, size: int) -> Path:
    """The contract that the benchmark opens. It lies in the last workspace, which a plain walk would reach last."""
    contracts = sorted((root / workspace_name(size - 1)).glob("stages/*/CONTEXT.md"))
    if len(contracts) < 2:
        raise BenchError("the workspace needs two stages or more in `stages/`")
    return contracts[1]


def cited_file(contract: str) -> re.Match[str]:
    """The path that the benchmark types in and asks about: the first to a reference. Its group `name` is the stem."""
    found = re.search(r"`(\.\./)*([\w-]+/)+(?P<name>[\w-]+)\.md`", contract)
    if not found:
        raise BenchError("the second stage has no input of the form `folder/file.md`")
    return found


def generate(root: Path, size: int, seed: int, original: Path | None = None) -> None:
    """With `original`, each workspace is a copy of that one."""
    (root / ".git").mkdir(parents=True)
    (root / ".marksman.toml").touch()
    for number in range(size):
        if original:
            shutil.copytree(original, root / workspace_name(number), ignore=shutil.ignore_patterns(".git"))
        else:
            write(root / workspace_name(number), workspace(f"{seed}/{number}"))


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def workspace(seed: str) -> dict[str, str]:
    """Each file's text, by its path."""
    prose = Prose(seed)
    files = {"CLAUDE.md": _map(prose), "CONTEXT.md": _router(prose), "setup/questionnaire.md": _questionnaire(prose)}
    references = ["shared/voice.md", "shared/audience.md", "_config/style.md", "_config/formats.md"]
    for previous, stage in zip((None, *STAGES), STAGES, strict=False):
        own = [f"references/{noun}.md" for noun in prose.random.sample(NOUNS, 3)]
        files[f"stages/{stage}/CONTEXT.md"] = _contract(prose, stage, previous, own)
        files[f"stages/{stage}/output/.gitkeep"] = ""
        references += [f"stages/{stage}/{name}" for name in own]
    for skill, rules in (("motion", 26), ("layout", 8)):
        names = [f"rules/{noun}.md" for noun in prose.random.sample(NOUNS, rules)]
        links = "".join(f"- [{name}]({name}): {prose.clause()}\n" for name in names)
        files[f"skills/{skill}/SKILL.md"] = f"# {skill.title()}\n\n{prose.paragraph()}\n\n## Rules\n\n{links}"
        references += [f"skills/{skill}/{name}" for name in names]
    files |= {name: prose.reference(Path(name).stem.title()) for name in references}
    files["shared/voice.md"] += "\n## Name\n\nWe are {{BRAND_NAME}}.\n"
    return files


def _product(stage: str) -> str:
    return f"output/[slug]-{stage[3:]}.md"


def _routes(prose: Prose) -> str:
    rows = [[f"Make the {prose.phrase()}", f"`stages/{stage}/CONTEXT.md`"] for stage in STAGES]
    return table(["Task", "Go To"], rows)


def _sections(title: str, prose: Prose, sections: dict[str, str]) -> str:
    return f"# {title}\n\n{prose.sentence()}\n" + "".join(f"\n## {name}\n\n{body}\n" for name, body in sections.items())


def _map(prose: Prose) -> str:
    drawn = [f"├── {name:<16}({prose.clause()})" for name in ("CONTEXT.md", "setup/", "shared/", "_config/", "skills/")]
    drawn += ["└── stages/", *(f"    {'└' if stage == STAGES[-1] else '├'}── {stage}/" for stage in STAGES)]
    loads = [
        [f"Make the {prose.phrase()}", f"`shared/voice.md`, `stages/{stage}/references/`", "`setup/`"]
        for stage in STAGES
    ]
    sections = {
        "Folder map": "```text\n./\n" + "\n".join(drawn) + "\n```",
        "Routing": _routes(prose),
        "What to load": table(["Task", "Load These", "Do NOT Load"], loads),
    }
    habits = {name: prose.paragraph() for name in prose.phrases(9)}
    return _sections(f"The {prose.phrase()} studio", prose, sections | habits)


def _router(prose: Prose) -> str:
    shared = ("shared/voice.md", "shared/audience.md", "_config/style.md", "_config/formats.md")
    rows = [[prose.phrase(), f"`{name}`", prose.sentence()] for name in (*shared, "skills/motion/SKILL.md")]
    sections = {
        "Tasks": _routes(prose),
        "Shared resources": table(["Resource", "Location", "Contains"], rows),
        "First run": "Answer [the questionnaire](setup/questionnaire.md).",
    }
    return _sections("Router", prose, sections | {name: prose.paragraph() for name in prose.phrases(4)})


def _questionnaire(prose: Prose) -> str:
    question = f"{prose.paragraph()}\n\n- Placeholder: `{{{{BRAND_NAME}}}}`\n- Files: `shared/voice.md`"
    return _sections("Questionnaire", prose, {"Q1: What are we called?": question})


def _contract(prose: Prose, stage: str, previous: str | None, own: list[str]) -> str:
    first = ["Previous stage", f"`../{previous}/{_product(previous)}`"] if previous else ["User", "(conversation)"]
    inputs = [
        [*first, "Full file"],
        ["Reference", f"`{VOICE}`", '"Rules" through "Examples"'],
        ["Reference", "`../../_config/style.md`", '"Rules"'],
        ["Skill", f"`../../skills/{'motion' if stage == STAGES[-1] else 'layout'}/SKILL.md`", "Full file"],
        *(["Reference", f"`{name}`", "Full file"] for name in own),
    ]
    sections = {
        "Inputs": table(
            ["Source", "File/Location", "Section/Scope", "Why"], [[*row, prose.clause()] for row in inputs]
        ),
        "Process": "\n".join(f"{step}. {prose.sentence()}" for step in range(1, 11)),
        "Checkpoints": table(["After Step", "Agent Presents", "Human Decides"], [["2", *prose.phrases(2)]]),
        "Audit": table(["Check", "Pass Condition"], [[name, prose.sentence()] for name in prose.phrases(5)]),
        "Outputs": table(["Artifact", "Location", "Format"], [[stage[3:].title(), f"`{_product(stage)}`", "Markdown"]]),
    }
    return _sections(f"Stage {stage[:2]}: {stage[3:].title()}", prose, sections)
