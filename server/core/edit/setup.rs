//! Filling in a workspace's placeholders from the answers to its questionnaire.

use std::sync::Arc;

use super::{Plan, regenerate_adapters};
use crate::error::Result;
use crate::model::Document;
use crate::model::placeholder::{self, Kind, Placeholder, QUESTIONNAIRE};
use crate::syntax::front_matter;
use crate::text::{self, Span};
use crate::workspace::{Answers, Workspace, yes_or_no};
use crate::{path, refuse, words};

pub fn set_up(workspace: &Workspace, answers: &Answers) -> Result<Plan> {
    check(workspace, answers)?;
    let mut plan = Plan::default().titled(format!("Fill in {}", words::list(answers.keys())));
    for form in workspace.forms() {
        let found: Vec<Placeholder> = placeholder::find(&form.text)
            .filter(|found| answers.contains_key(found.name) && found.is_to_fill(&form))
            .collect();
        let dropped = settle_blocks(workspace, &form, &found, answers)?;
        for value in found.iter().filter(|found| {
            found.kind == Kind::Value && dropped.iter().all(|span| !span.covers(found.span))
        }) {
            let answer = fitted(&form, value.span, &answers[value.name]);
            plan.replace(&form, value.span, answer);
        }
        for span in dropped {
            plan.replace(&form, span, "");
        }
    }
    let left = workspace.left_by_set_up(answers).into_iter();
    plan.notes
        .extend(left.map(|order| format!("Left to you or your agent: {order}")));
    // An answer changes what the stages read, so their records are rightly left to turn stale.
    regenerate_adapters(workspace, &mut plan);
    Ok(plan)
}

fn check(workspace: &Workspace, answers: &Answers) -> Result<()> {
    if workspace.questionnaire().is_none() {
        refuse!(
            "there is no `{QUESTIONNAIRE}`, so there is nothing to set up; write one that names each placeholder"
        );
    }
    let questions = workspace.open_questions();
    let names = || questions.iter().map(|question| question.name.as_str());
    for (name, answer) in answers {
        match questions.iter().find(|question| question.name == *name) {
            None if questions.is_empty() => {
                refuse!(
                    "set-up is finished, so `{name}` cannot be filled in; edit the files to change an answer"
                )
            }
            None => refuse!(
                "`{name}` is not one of the open questions; {}",
                words::suggest(
                    words::nearest(name, names()),
                    &format!("choose from {}", words::list(names()))
                )
            ),
            Some(question) if question.is_yes_or_no && yes_or_no(answer).is_none() => {
                refuse!("`{name}` decides whether some text stays; answer yes or no")
            }
            Some(_) if answer.trim().is_empty() => {
                refuse!("the answer for `{name}` is empty; give one, or leave `{name}` for later")
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// What to take out of a file: each block that is not wanted, and the markers of the others.
fn settle_blocks(
    workspace: &Workspace,
    form: &Arc<Document>,
    found: &[Placeholder],
    answers: &Answers,
) -> Result<Vec<Span>> {
    let (mut open, mut dropped) = (Vec::<&Placeholder>::new(), Vec::new());
    let mut unpaired = None;
    for marker in found.iter().filter(|found| found.kind != Kind::Value) {
        let opening = open.iter().rposition(|opening| opening.name == marker.name);
        match (marker.kind, opening) {
            (Kind::Opens, _) => open.push(marker),
            (_, None) => unpaired = Some(marker),
            (_, Some(at)) if yes_or_no(&answers[marker.name]) == Some(false) => {
                dropped.push(Span::new(open.remove(at).span.start, marker.span.end))
            }
            (_, Some(at)) => dropped.extend([open.remove(at).span, marker.span]),
        }
    }
    if let Some(marker) = unpaired.or(open.pop()) {
        let place = workspace.show_line(form, marker.span.start);
        refuse!(
            "`{}` at `{place}` has no matching marker, so set-up cannot tell what to remove; add the missing one",
            &form.text[marker.span]
        );
    }
    let with_lines = dropped.into_iter().map(|span| with_its_lines(form, span));
    Ok(text::merge(with_lines.collect()))
}

/// What fills its lines takes them along, and one of two blank lines that would then meet.
fn with_its_lines(form: &Document, span: Span) -> Span {
    let lines = form.lines();
    let (first, last) = (lines.number_at(span.start), lines.number_at(span.end));
    let whole = Span::new(lines.around(span.start).start, lines.around(span.end).end);
    if whole.trim(&form.text) != span {
        return span;
    }
    let is_blank = |number: usize| {
        lines
            .get(number)
            .is_some_and(|line| form.text[line].trim().is_empty())
    };
    let next = last + 1 + usize::from((first == 0 || is_blank(first - 1)) && is_blank(last + 1));
    let end = lines.get(next).map_or(form.text.len(), |line| line.start);
    Span::new(whole.start, end)
}

/// An answer as its place can hold it. A line end or a `|` would break a table's row, and a quote a JSON string.
fn fitted(form: &Document, place: Span, answer: &str) -> String {
    let answer = answer.trim().replace("\r\n", "\n");
    let is_in_a_row = || {
        form.outline()
            .tables()
            .flat_map(|table| table.header.iter().chain(&table.rows))
            .any(|row| row.span.covers(place))
    };
    match path::name(&form.path) {
        name if path::extension(name) == Some("json") => {
            let quoted = serde_json::Value::String(answer).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        }
        name if path::is_markdown(name) && front_matter(&form.text).covers(place) => {
            as_yaml(form, place, &answer)
        }
        name if path::is_markdown(name) && is_in_a_row() => {
            answer.replace('|', "\\|").replace('\n', "<br>")
        }
        _ => answer.replace('\n', form.line_end()),
    }
}

/// A value that is all of its field gets quotes if it needs them, and one within quotes gets escapes.
fn as_yaml(form: &Document, place: Span, answer: &str) -> String {
    let line = form.lines().around(place.start);
    let before = &form.text[line.start..place.start];
    let after = &form.text[place.end..line.end];
    let value = before.split_once(':').map_or(before, |(_, value)| value);
    if value.trim_start_matches([' ', '-', '[']).starts_with('\'') {
        return answer.replace('\'', "''").replace('\n', " ");
    }
    let quoted = serde_json::Value::from(answer).to_string();
    if before.matches('"').count() % 2 == 1 {
        return quoted[1..quoted.len() - 1].to_owned();
    }
    let is_whole = before.trim_end().ends_with([':', '-']) && after.trim().is_empty();
    let is_plain = answer.starts_with(char::is_alphanumeric)
        && ![": ", " #", "\n"].iter().any(|mark| answer.contains(mark));
    if is_whole && !is_plain {
        quoted
    } else {
        answer.replace('\n', " ")
    }
}
