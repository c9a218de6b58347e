//! Starting a run from a person's files.
//!
//! Which run a file is of follows from all the names in its folder. So a plan is tried on a view of the workspace that
//! has the new files, and is made only if they are the new run's there and no other file has changed hands.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::run_places::{Fit, Intake, Placing, intakes};
use super::{Plan, exposure, names};
use crate::error::{Error, Result};
use crate::index::{Entry, Listing};
use crate::path::{self, Within};
use crate::workspace::{Stage, Whose, Workspace, is_a_form, mark_of_start};
use crate::{refuse, words};

/// What a person has to choose before a run can start.
#[derive(Serialize, JsonSchema)]
pub struct PlaceQuestion {
    /// The name of the file that needs a place. Null if there are no files, and the choice is of a pipeline
    pub file: Option<String>,
    /// Where the answer goes in `places`, counted from 0
    pub position: usize,
    pub choices: Vec<PlaceChoice>,
}

#[derive(Serialize, JsonSchema)]
pub struct PlaceChoice {
    pub place: String,
    /// The stage that reads it. Null if the file would only be kept with the run
    pub stage: Option<String>,
}

/// A run that is about to start. Its name is sound.
pub struct Start<'a> {
    workspace: &'a Workspace,
    name: String,
    /// Those of the pipelines that have runs.
    stages: Vec<&'a Stage>,
    files: &'a [PathBuf],
    /// The places that the person chose, in the order of the files.
    chosen: &'a [String],
    intakes: Vec<Intake>,
}

impl<'a> Start<'a> {
    /// `within` narrows the pipelines to the one that holds it, if one does.
    pub fn new(
        workspace: &'a Workspace,
        within: &Path,
        name: &str,
        files: &'a [PathBuf],
        chosen: &'a [String],
    ) -> Result<Self> {
        let runs = workspace.runs();
        let mut stages = Vec::from_iter(
            workspace
                .stages()
                .iter()
                .filter(|stage| runs.has_runs(stage)),
        );
        if stages.is_empty() {
            refuse!(
                "this workspace is not set up for several runs; first put a blank in the contracts' paths, as in \
                `input/[client]-brief.md` and `output/[client]-draft.md`"
            );
        }
        if let Some(own) = workspace
            .layout
            .stage_of(within)
            .filter(|own| runs.has_runs(own))
        {
            stages.retain(|stage| stage.group() == own.group());
        }
        if chosen.len() > files.len().max(1) {
            refuse!("there are more places than files; give one place for each file");
        }
        let name = checked_name(workspace, name)?;
        Ok(Self {
            intakes: intakes(workspace, &stages, &name),
            workspace,
            name,
            stages,
            files,
            chosen,
        })
    }

    /// The first stage of each pipeline that it may go through.
    fn first_stages(&self) -> Vec<&'a Stage> {
        let mut firsts = self.stages.clone();
        firsts.dedup_by_key(|stage| stage.group().to_owned());
        let is_chosen = |stage: &&Stage| self.chosen.contains(&self.workspace.show(&stage.folder));
        firsts
            .iter()
            .copied()
            .find(is_chosen)
            .map_or(firsts.clone(), |stage| vec![stage])
    }

    /// The first thing that has to be asked, if any.
    pub fn question(&self) -> Result<Option<PlaceQuestion>> {
        self.question_after(&self.placing()?)
    }

    fn placing(&self) -> Result<Placing<'_>> {
        if self.intakes.is_empty() && !self.files.is_empty() {
            refuse!(
                "`{}` reads no files for each run, so there is nowhere to put these; start the run without files, or \
                add a folder such as `input/` to its Inputs",
                self.stages[0]
            );
        }
        Placing::of(self.workspace, &self.intakes, self.files, self.chosen)
    }

    fn question_after(&self, placing: &Placing) -> Result<Option<PlaceQuestion>> {
        let workspace = self.workspace;
        if self.files.is_empty() {
            let choice = |stage: &Stage| PlaceChoice {
                place: workspace.show(&stage.folder),
                stage: Some(workspace.stage_label(stage)),
            };
            let choices = Vec::from_iter(self.first_stages().into_iter().map(choice));
            return Ok((choices.len() > 1).then_some(PlaceQuestion {
                file: None,
                position: 0,
                choices,
            }));
        }
        let Some(position) = placing.places.iter().position(Option::is_none) else {
            return Ok(None);
        };
        let (file, first) = (&self.files[position], &self.intakes[0]);
        let choice = |intake: &Intake| PlaceChoice {
            place: intake.label.clone(),
            stage: intake.is_read.then(|| workspace.stage_label(&intake.stage)),
        };
        let choices = Vec::from_iter(placing.open_to(file).map(choice));
        if choices.is_empty() {
            first.refuse_unless_it_fits(file)?;
            refuse!(
                "there is nowhere left to put `{}`; leave it out, or add a folder such as `input/` to the Inputs of `{}`",
                path::name(file),
                first.stage
            );
        }
        Ok(Some(PlaceQuestion {
            file: Some(path::name(file).to_owned()),
            position,
            choices,
        }))
    }

    fn refuse_unanswered(&self, question: PlaceQuestion) -> Result<Plan> {
        let subject = question.file.as_ref().unwrap_or(&self.name);
        let read = || self.intakes.iter().filter(|intake| intake.is_read);
        if let [PlaceChoice { place, stage: None }] = &question.choices[..]
            && read().all(|intake| intake.fit(&self.files[question.position]).is_none())
        {
            let labels = read()
                .map(|intake| format!("`{}`", intake.label))
                .join(" or ");
            refuse!(
                NeedsPlace,
                "no stage reads a file like `{subject}`; give one that fits {labels}, or keep it unread by choosing `{place}`"
            );
        }
        let describe = |PlaceChoice { place, stage }: &PlaceChoice| match stage {
            Some(_) => format!("`{place}`"),
            None => format!("`{place}` (read by no stage)"),
        };
        let choices = question.choices.iter().map(describe).join(" or ");
        refuse!(
            NeedsPlace,
            "it is not clear where `{subject}` goes; choose {choices}"
        )
    }

    pub fn plan(&self) -> Result<Plan> {
        let placing = self.placing()?;
        if let Some(question) = self.question_after(&placing)? {
            return self.refuse_unanswered(question);
        }
        let places = Vec::from_iter(placing.places.into_iter().flatten());
        let first = places.first().map(|place| &place.stage);
        let mark = mark_of_start(first.unwrap_or(self.first_stages()[0]), &self.name);
        let attempt = |is_nested: bool, mark: Option<&PathBuf>| {
            let mut plan = self.copy_files(&places, is_nested)?;
            plan.creates
                .extend(mark.map(|mark| (mark.clone(), String::new())));
            let name = self.try_out(&mut plan)?;
            Ok(self.finish(plan, &name, mark))
        };
        // A mark is left only if the files alone would not make the run.
        let marked_if_needed = |is_nested| {
            attempt(is_nested, None).or_else(|_: Error| attempt(is_nested, Some(&mark)))
        };
        marked_if_needed(true).or_else(|_| marked_if_needed(false))
    }

    fn copy_files(&self, places: &[&Intake], is_nested: bool) -> Result<Plan> {
        let (workspace, mut plan) = (self.workspace, Plan::default());
        for (file, intake) in self.files.iter().zip(places) {
            let (name, fit) = (path::name(file), intake.refuse_unless_it_fits(file)?);
            let place = intake.path_for(workspace, &self.name, file, is_nested);
            let mut copy = place.clone();
            if fit == Fit::AsText {
                let document = match workspace.index.waiting().converted(file) {
                    Ok(document) => document,
                    Err(why) => refuse!("`{name}` {why}"),
                };
                copy.set_extension(path::extension(name).unwrap_or_default());
                plan.notes.push(format!(
                    "`{}` reads `{}`, so the text of `{name}` was put there",
                    intake.stage,
                    workspace.show(&place)
                ));
                let gaps = document.gaps().iter();
                plan.notes
                    .extend(gaps.map(|gap| format!("`{name}`: {gap}")));
                plan.creates.push((place, document.text.clone()));
            }
            if !intake.is_read {
                plan.notes.push(format!(
                    "no contract lists `{}`; add it to a stage's Inputs to have it read",
                    workspace.show(&copy)
                ));
            }
            plan.copies.push((file.clone(), copy));
            plan.rests_on.push(file.clone());
        }
        Ok(plan)
    }

    /// The name of the run that a plan starts. A blank such as `[date]-[client]/` makes that longer than what was typed.
    fn try_out(&self, plan: &mut Plan) -> Result<String> {
        let (workspace, typed) = (self.workspace, &self.name);
        plan.check(&workspace.index, workspace.root())?;
        let new_files = BTreeSet::from_iter(plan.new_files().cloned());
        let after = with_files(workspace, &new_files);
        let (owners_before, owners_after) = (workspace.owners(), after.owners());
        let is_new = |run: &str| workspace.runs().names().all(|old| old != run);
        // A document beside its text is closed with that, whatever its folder.
        let has_text_beside = |file: &PathBuf| {
            let mut texts = plan.creates.iter().map(|(text, _)| text);
            texts.any(|text| text != file && is_text_of(text, file))
        };
        let files = new_files.iter().filter(|file| !has_text_beside(file));
        let started = files.map(|file| after.runs().of(file)).all_equal_value();
        let is_a_folder = |run: &str| {
            let mut folders = new_files
                .iter()
                .flat_map(|file| path::ancestors(path::parent(file)));
            folders.any(|folder| path::name(folder) == run)
        };
        let is_meant =
            |run: &&str| is_new(run) && (after.runs().are_one(run, typed) || is_a_folder(run));
        let Some(run) = started.ok().flatten().filter(is_meant) else {
            refuse!(
                "files named `{typed}` could be mixed up with those of other runs; choose another name"
            );
        };
        let is_the_first = workspace.runs().names().len() == 0;
        let mut joined = BTreeSet::new();
        for path in owners_before.keys().chain(owners_after.keys()) {
            let (old, new) = (
                Whose::at(&owners_before, path),
                Whose::at(&owners_after, path),
            );
            if old == new || !workspace.files.exists(path) {
                continue;
            }
            let was_waiting = match old {
                Some(whose) => *whose == Whose::InDoubt,
                None => is_the_first && workspace.folders.is_in_input_folder(path),
            };
            let goes_to_an_old_run = matches!(new, Some(Whose::Run(other)) if !is_new(other));
            if !was_waiting || goes_to_an_old_run {
                refuse!(
                    "the name `{typed}` would change which run `{}` belongs to; choose another name, or rename that file",
                    workspace.show(path)
                );
            }
            joined.extend(
                new.is_some_and(|whose| whose.is(run))
                    .then(|| workspace.show(path)),
            );
        }
        if !joined.is_empty() {
            plan.notes.push(format!(
                "these already have the run's name, so they now belong to it: {}",
                words::list(joined)
            ));
        }
        Ok(run.to_owned())
    }

    fn finish(&self, mut plan: Plan, run: &str, mark: Option<&PathBuf>) -> Plan {
        let workspace = self.workspace;
        let texts = Vec::from_iter(plan.creates.iter().map(|(file, _)| file.clone()));
        let mut outcome = format!("Started the run `{run}`.");
        for (original, copy) in plan.copies.clone() {
            let name = words::one_line(path::name(&original));
            outcome += &format!("\ncopied  {name} -> {}", workspace.show(&copy));
            if exposure::is_private(workspace, &original)
                || workspace.index.is_private(&workspace.project, &copy, false)
            {
                let is_its_text = |text: &&PathBuf| is_text_of(text, &copy);
                for file in texts.iter().filter(is_its_text).chain([&copy]) {
                    exposure::hide(workspace, &mut plan, file);
                }
            }
        }
        if let Some(mark) = mark.filter(|_| self.has_private_files(&plan)) {
            // Its name is the run's.
            exposure::hide_quietly(workspace, &mut plan, mark);
        }
        plan.outcome = Some(outcome);
        plan.titled(format!("Start the run `{run}`"))
    }

    /// Whether git ignores any of what the run is given, or of what it will write.
    fn has_private_files(&self, plan: &Plan) -> bool {
        let workspace = self.workspace;
        let promises = self
            .stages
            .iter()
            .flat_map(|stage| workspace.outputs.promises(stage).to_vec());
        let outputs = promises.map(|promise| {
            workspace
                .runs()
                .fill(&workspace.show(promise.place()), &self.name)
        });
        let labels = self.intakes.iter().map(|intake| intake.label.clone());
        let expected = labels
            .chain(outputs)
            .map(|written| path::join(workspace.root(), &written));
        let copied = plan
            .copies
            .iter()
            .flat_map(|(original, copy)| [original.clone(), copy.clone()]);
        copied
            .chain(expected)
            .any(|file| workspace.index.is_private(&workspace.project, &file, false))
    }
}

/// Whether a new file holds the text of a copied document.
fn is_text_of(text: &Path, copy: &Path) -> bool {
    text.with_extension("") == copy.with_extension("")
}

/// The name as it will be in the files' names.
fn checked_name(workspace: &Workspace, typed: &str) -> Result<String> {
    // "Ames Inc." is the same run without its dot, in which no folder's name may end.
    let name = path::composed(typed.trim().trim_end_matches(['.', ' ']));
    if let Some(mark) = name
        .chars()
        .find(|&c| "/\\[]{}`…".contains(c) || words::is_unprintable(c))
    {
        refuse!(
            "a run's name is used in file names, so it cannot contain {}; leave that out",
            words::code(&mark.escape_debug().to_string().replace("\\\\", "\\"))
        );
    }
    if !name.starts_with(char::is_alphanumeric) {
        refuse!("a run's name must start with a letter or a digit; choose one such as `ames`");
    }
    names::check(&name)?;
    let runs = workspace.runs();
    if is_a_form(&name, "") || runs.is_word_for_a_run(&name) {
        refuse!("files named `{name}` would be mistaken for a template; choose another name");
    }
    if let Ok(open) = runs.named(&name) {
        refuse!("there is a run `{open}` already; choose another name, such as `{name}-2`");
    }
    if let Some(closed) = workspace.closed.find(&name) {
        refuse!(
            "there is a closed run `{}`; reopen it, or choose another name",
            closed.name
        );
    }
    Ok(name)
}

/// The workspace as it would be with some more files.
fn with_files(workspace: &Workspace, files: &BTreeSet<PathBuf>) -> Workspace {
    let mut added: BTreeMap<&Path, BTreeMap<&str, bool>> = BTreeMap::new();
    for file in files {
        let is_new =
            |path: &&Path| path.is_within(&workspace.project) && !workspace.files.exists(path);
        for path in path::ancestors(file).take_while(is_new) {
            let names = added.entry(path::parent(path)).or_default();
            names.insert(path::name(path), path != file);
        }
    }
    let longer = |(folder, names): (&Path, BTreeMap<&str, bool>)| -> Listing {
        let listing = workspace.index.listing(folder);
        let entry = |(name, is_folder): (&str, bool)| Entry {
            name: name.into(),
            is_folder,
            link: None,
        };
        let entries = listing
            .entries
            .iter()
            .cloned()
            .chain(names.into_iter().map(entry));
        listing.with_only(entries.sorted_by(|a, b| a.name.cmp(&b.name)).collect())
    };
    let index = workspace
        .index
        .with_listings(added.into_iter().map(longer).collect());
    Workspace::new(&index, workspace.layout.clone(), Some(&workspace.project))
}
