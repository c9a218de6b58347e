//! A dependency that leads nowhere.

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::{Plan, create_stage};
use crate::model::{CONTEXT, Form, import, is_commonplace, pattern};
use crate::workspace::{Fault, Link, Obstacle, State, Verdict, Workspace, Zone, suggest};
use crate::{path, words};

pub static RULE: Rule = Rule {
    name: "broken-path",
    level: Level::Error,
    checks: "A path in a map, router or contract leads nowhere. It is an error if the file is clearly needed, as in \
        Inputs. It is a warning if only a sentence or a list of files sends the agent there. It is a hint if the \
        path may be fine after all. `icm-lsp why` says which.",
    why: "An agent that cannot find a file does not stop. It works without it, and the result looks finished.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../shared/voice.md`
//- shared/voice.md",
    right: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/voice.md`",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    dead_imports(workspace, report);
    for link in workspace.links() {
        if matches!(link.verdict, Verdict::Hint(..)) && !report.wants_hints() {
            continue;
        }
        let is_on_own_disk = || {
            workspace
                .own_disk_paths(link.source)
                .iter()
                .any(|found| found.span.overlaps(link.reference.span))
        };
        if link.reference.path.starts_with('/')
            && link.verdict.fault().is_some()
            && is_on_own_disk()
        {
            continue;
        }
        match (link.verdict.fault(), &link.to.state) {
            (Some(Fault::WrongDepth), State::WrongDepth(spellings)) => {
                wrong_depth(link, spellings, report)
            }
            (Some(Fault::NoSuchStage), _) => missing(workspace, link, report),
            (Some(Fault::Missing), _) if !is_for_want_of_a_contract(workspace, link) => {
                missing(workspace, link, report)
            }
            _ => {}
        }
    }
}

/// An import starts from its own file and nowhere else, in whatever file it stands.
fn dead_imports(workspace: &Workspace, report: &mut Report) {
    let imports = workspace.own_imports().into_iter();
    for imported in imports.filter(|one| one.obstacle == Some(Obstacle::Missing)) {
        let (document, span) = (&imported.from, imported.import.span);
        let written = imported.import.path.as_str();
        let is_judged = workspace.links().any(|link| {
            link.source.path == document.path && link.reference.span == span && !link.to.exists()
        });
        if is_judged
            || !path::is_markdown(written)
            || pattern::is_pattern(written)
            || workspace.is_git_ignored(&imported.path)
        {
            continue;
        }
        let mut elsewhere = workspace
            .bases_from(&document.path, written)
            .into_iter()
            .map(|base| path::join(&base, written));
        let meant = elsewhere
            .find(|file| workspace.files.is_file(file))
            .map(|file| path::relative(document.folder(), &file));
        let advice = words::suggest(meant.as_deref(), "correct the path");
        let file = workspace.show(&imported.path);
        let message =
            format!("no file `{file}` (an `@` import starts from this file's folder); {advice}");
        let mut finding = report.add(document, span, message);
        finding.hint_if(workspace.folders.zone(&document.path) != Zone::Live);
        if let Some(meant) = meant {
            finding.replace(format!("Change to `{meant}`"), &import::spell(&meant));
        }
    }
}

fn wrong_depth(link: Link, spellings: &[String], report: &mut Report) {
    let what = format!("`{}` has the wrong number of `../`", link.reference.path);
    let advice = format!("did you mean `{}`?", spellings.join("` or `"));
    // Every folder may have a README, so finding one at another depth proves nothing.
    let is_certain =
        spellings.len() == 1 && !is_commonplace(link.reference.path.trim_start_matches("../"));
    let mut finding = report.at_verdict(link, &what, &advice);
    for spelling in spellings {
        finding.respell(link, spelling, is_certain);
    }
}

fn is_for_want_of_a_contract(workspace: &Workspace, link: Link) -> bool {
    link.to
        .first_missing()
        .is_some_and(|name| name == CONTEXT || workspace.config.is_output_folder(name))
        && super::missing_contract::lacking(workspace).contains(&link.to.reached)
}

fn missing(workspace: &Workspace, link: Link, report: &mut Report) {
    let Link { reference, to, .. } = link;
    let is_stage = link.verdict.fault() == Some(Fault::NoSuchStage);
    let name = to.first_missing().unwrap_or_else(|| reference.name());
    let is_file = to.unreached().count() == 1
        && (path::extension(name).is_some() || reference.form == Form::Wikilink);
    let kind = if is_stage {
        "stage"
    } else if is_file {
        "file"
    } else {
        "folder"
    };
    let place = where_sought(workspace, link, is_stage);
    if to.state == State::Outside {
        let what = format!("`{}` was not found", reference.path);
        report.at_verdict(link, &what, "correct the path");
        return;
    }
    if let Some(failure) = &workspace.files.listing(&to.reached).failure {
        let what = format!("{place} cannot be read ({failure})");
        report.at_verdict(link, &what, "check its permissions");
        return;
    }
    let suggestion = suggest(workspace, link);
    let otherwise = format!("correct the path, or create the {kind}");
    let advice = words::suggest(suggestion.as_deref(), &otherwise);
    let mut finding = report.at_verdict(link, &format!("no {kind} `{name}` in {place}"), &advice);
    if let Some(suggestion) = &suggestion {
        finding.respell(link, suggestion, false);
    }
    if to.unreached().any(pattern::is_pattern) && !is_stage {
        return;
    }
    let lacks_extension = path::extension(reference.name()).is_none();
    if is_stage {
        let folder = workspace.folders.output_folder_of(&to.path);
        let output = folder
            .filter(|folder| *folder != to.path)
            .map(|_| &*to.path);
        let plan = || create_stage(workspace, &to.reached.join(name), output);
        finding.try_fix(format!("Create the stage `{name}`"), plan);
    } else if lacks_extension && (reference.form != Form::Wikilink || reference.path.ends_with('/'))
    {
        let title = format!("Create the folder `{}/`", workspace.show(&to.path));
        finding.fix(title, || Plan::creating(&to.path.join(".gitkeep"), ""));
    } else {
        let mut file = to.path.clone();
        if lacks_extension {
            file.add_extension("md");
        }
        finding.fix(format!("Create `{}`", workspace.show(&file)), || {
            let mut plan = Plan::creating(&file, starter_text(link, path::name(&file)));
            plan.open = Some(file.clone());
            plan
        });
    }
}

/// Where the missing name was looked for, in words.
fn where_sought(workspace: &Workspace, Link { reference, to, .. }: Link, is_stage: bool) -> String {
    if !is_stage && reference.is_bare_name() {
        return "this workspace".to_owned();
    }
    if !is_stage && !reference.is_dotted() && to.depth(&reference.path) == 0 {
        return "this folder or any above it".to_owned();
    }
    match workspace.show(&to.reached).as_str() {
        "." => "the workspace's folder".to_owned(),
        folder => format!("`{folder}/`"),
    }
}

/// A new markdown file starts with a title and the sections that the row cites.
fn starter_text(link: Link, name: &str) -> String {
    let stem = match name.rsplit_once('.') {
        Some((stem, _)) if path::is_markdown(name) => stem,
        _ => return String::new(),
    };
    let sections: String = link
        .reference
        .citations
        .iter()
        .filter(|cited| cited.is_firm())
        .map(|cited| format!("\n## {}\n", cited.name))
        .collect();
    format!("# {}\n{sections}", crate::edit::title_of(stem)).replace('\n', link.source.line_end())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{expect, fix};

    #[test]
    fn finds_a_typo_in_every_dialect() {
        let found = expect(
            &RULE,
            r"
//- stages/01-a/CONTEXT.md
## 2. Input scope
Layer | Source | Use
--- | --- | ---
3 | `«../../shared/voice-rule.md»` | see `nowhere.md`

3 | «shared/nothing.md» | x

- Layer 3 (reference): «..\..\shared\gone.md»
- [voice](«../../shared/a%20b.md») and [[«lost»]]
- `«unknown.md»` - the guide, made from `other.md`
//- stages/02-b/CONTEXT.md
**Reads**: `«/shared/lost.md»`, `«../../shard/*.md»`
//- shared/voice-rules.md",
        );
        assert_eq!(
            found[0].message,
            "no file `voice-rule.md` in `shared/`; did you mean `../../shared/voice-rules.md`?"
        );
    }

    #[test]
    fn a_source_column_may_hold_some_of_the_paths() {
        expect(
            &RULE,
            "
//- stages/01-a/CONTEXT.md
## Inputs
| Input | Source | Feeds |
|---|---|---|
| ‹list.csv› | User upload | ‹shared/mailing.md› |
| ‹brief.md› | Provided by the client | |
| Legal | «shared/footer.md» | |
//- shared/voice.md",
        );
    }

    #[test]
    fn tries_every_base() {
        expect(
            &RULE,
            "
//- ws/CLAUDE.md
| Task | Load These |
|---|---|
| 01-a | `references/own.md`, `../01-a/references/own.md`, `01-a/output/` |
//- ws/stages/01-a/CONTEXT.md
## Inputs
- `references/own.md`, `shared/a.md` + `b.md`, `docs/c.md`, `/docs/c.md`
- `«../shared/a.md»`
//- ws/stages/01-a/references/own.md
//- ws/stages/01-a/output/.gitkeep
//- ws/shared/a.md
//- ws/shared/b.md
//- docs/c.md",
        );
    }

    #[test]
    fn a_reference_that_outputs_only_mention_is_not_promised() {
        expect(
            &RULE,
            "
//- stages/01-a/CONTEXT.md
## Inputs
- Reference: `«../../docs/diagrams.md»`
- Reference: `../../docs/log.md`
## Outputs
- `output/plan.md`, drawn as in `«../../docs/diagrams.md»`
- `../../docs/log.md`, with a new line
//- docs/other.md",
        );
    }

    #[test]
    fn what_only_looks_broken_is_at_most_a_hint() {
        expect(
            &RULE,
            "
//- .gitignore
secrets/
//- stages/01-a/CONTEXT.md
## Inputs
- The branch `origin/main`, `@scope/pkg`, try/catch, `‹src/app/›`, `Next.js`, `/deploy`
- `../../shared/extra.md` (if present)
- `‹../../shared/brief.md›`, written by the set-up
- `../../secrets/key.md`, `‹../../../../elsewhere/x.md›`, `‹references/›`, `input/talk.md`
- `../../shared/[topic]/notes.md`
- `‹docs/api.md›`, in the client's repo
- `«../../shared/layout.md»`, a map of the repo
- ~~`../../shared/old.md`~~ `«../../shared/new.md»`
- Do NOT load: `../09-later/`; `../../shared/no.md`
## Outputs
- notes.md -> output/
- `../../drafts/[slug]-plan.md`

```
[not checked](gone.md)
```
<!-- [nor this](gone.md) -->
//- stages/02-b/CONTEXT.md
## Inputs
- `../01-a/output/notes.md`, `notes.md`, `../../drafts/site-plan.md`
## Outputs
- `output/x.md`
//- shared/a.md
A reference may point [anywhere](gone.md).",
        );
    }

    #[test]
    fn remarks_examples_and_other_peoples_files_are_no_dependencies() {
        expect(
            &RULE,
            "
//- CLAUDE.md
Stages are named like `01-stage-name/`. TODO: `stages/04-promote/`. See [the issues](../../issues).

| Artifact | Location |
|---|---|
| Post | `‹shared/published.md›` |
| Voice | `«shared/vioce.md»` |

## What to load / what NOT to load
| Task | Files to use |
|---|---|
| Draft | `«shared/gone.md»` |

- Always: `«../shared/voice.md»`

To create a post, open `«stages/01-write/CONTEXT.md»`.
//- stages/01-a/CONTEXT.md
## Input data (do not load anything else)
| Source | File |
|---|---|
| User | `‹brief.md›` |

- `../../shared/voice.md` — replaces `../../shared/tone.md`
- If `../../shared/extra.md` exists, read it
- `‹docs/plan.md›` in the repository under review
- A transcript, e.g. `‹../../talks/one.md›`
- ❌ `../../shared/secret.md`
- Words to avoid: `«../../shared/banned.md»`
- `«../../shared/rules.md»` — do not skip this

This stage also reads `«../../shared/last.md»`.
//- shared/voice.md",
        );
    }

    #[test]
    fn no_excuse_hides_a_renamed_stage_a_wrong_depth_or_a_typo() {
        expect(
            &RULE,
            "
//- .gitignore
stages/*/output/
//- stages/01-a/CONTEXT.md
Next comes `«../02-old/»`. See the 12-factor notes, or add `../03-more/`.
//- stages/01-a/output/.gitkeep
//- stages/02-b/CONTEXT.md
## Inputs
- `«../01-old/output/notes.md»` (optional)
- `«../01-a/outputs/notes.md»`
- `«../shared/voice.md»` if it exists
- `«../../shared/vioce.md»` if it exists
- `«../../shared/skip-list.md»`, but never `../../shared/no.md`
//- shared/voice.md",
        );
    }

    #[test]
    fn in_a_template_only_what_is_wrong_in_every_copy_is_an_error() {
        expect(
            &RULE,
            "
//- _templates/01-a/CONTEXT.md
## Inputs
- `‹../../../shared/voice.md›`
- `‹../shared/voice.md›`
- `«../../shared/vioce.md»`, `«references/gone.md»`, `‹setup/questions.md›`, `«plans/form.md»`
//- _templates/01-a/plans/first.md
//- _templates/01-a/references/own.md
//- shared/voice.md",
        );
    }

    #[test]
    fn ignore_files_choose_what_is_checked_and_not_what_exists() {
        expect(
            &RULE,
            "
//- stages/.gitignore
0*
!01-a
private.md
//- stages/01-a/CONTEXT.md
## Inputs
- `../private.md`, `«../gone.md»`
//- stages/private.md
//- stages/02-b/CONTEXT.md
[x](gone.md)
//- node_modules/x/01-a/CONTEXT.md
[x](gone.md)
//- runs/x/01-a/CONTEXT.md
[x](gone.md)",
        );
    }

    #[test]
    fn a_comment_silences_a_row_a_line_or_a_file() {
        expect(
            &RULE,
            "
//- stages/01-a/CONTEXT.md
## Inputs
| File | Why |
|---|---|
| `./a.md` | x <!-- icm-ignore broken-path --> |
<!-- icm-ignore -- it comes with the next release -->
| `./b.md` | x |
| `«./c.md»` | x <!-- icm-ignore path-case --> |
//- CONTEXT.md
<!-- icm-ignore-file broken-path -->
[x](gone.md)",
        );
    }

    #[test]
    fn fixes_keep_the_form() {
        let text = "//- stages/01-a/CONTEXT.md\n[v](«../shared/a%20b.md»#top)\n//- shared/a b.md";
        assert_eq!(
            fix(text, "Change").read("stages/01-a/CONTEXT.md"),
            "[v](../../shared/a%20b.md#top)\n"
        );
    }

    #[test]
    fn creates_the_file_with_its_cited_section() {
        let text =
            "//- stages/01-a/CONTEXT.md\n## Inputs\n- `«../../shared/house-style.md»` § \"Tone\"";
        assert_eq!(
            fix(text, "Create").read("shared/house-style.md"),
            "# House style\n\n## Tone\n"
        );
    }

    #[test]
    fn a_wikilink_gets_a_note_and_no_folder() {
        let text = "//- stages/01-a/CONTEXT.md\n## Inputs\n- [[«house-style»]]";
        assert_eq!(
            fix(text, "Create").read("stages/01-a/house-style.md"),
            "# House style\n"
        );
    }

    #[test]
    fn creates_the_stage_that_an_input_names() {
        let text = "//- stages/01-a/CONTEXT.md\n# A\n//- stages/03-c/CONTEXT.md\n## Inputs\n- `«../02-b/output/plan.md»`\n## Process\n## Outputs";
        let text = text.replace("# A", "## Process\n## Outputs");
        assert!(
            fix(&text, "Create the stage `02-b`")
                .read("stages/02-b/CONTEXT.md")
                .contains("- `output/plan.md`")
        );
    }

    #[test]
    fn a_forgotten_stage_is_not_fixed_with_the_stages_own_output() {
        let found = expect(
            &RULE,
            "
//- stages/01-a/CONTEXT.md
## Outputs
- `output/notes.md`
//- stages/02-b/CONTEXT.md
## Inputs
- `«../output/notes.md»`
## Outputs
//- stages/02-b/output/.gitkeep",
        );
        assert!(
            found[0]
                .message
                .ends_with("did you mean `../01-a/output/notes.md`?"),
            "{}",
            found[0].message
        );
    }

    #[test]
    fn an_import_starts_from_its_own_file() {
        let text = "//- CLAUDE.md\n@shared/index.md\n//- CONTEXT.md\n//- shared/index.md\n@«shared/a.md»\n//- shared/a.md";
        assert_eq!(fix(text, "Change").read("shared/index.md"), "@a.md\n");
    }

    #[test]
    fn each_file_that_a_stage_hands_over_to_is_checked() {
        expect(
            &RULE,
            "//- stages/01-a/CONTEXT.md\nRead `A.md` and `B.md`.\n//- stages/01-a/A.md\n## Inputs\n//- stages/01-a/B.md\n## Inputs\n- `«./gone.md»`",
        );
    }
}
