//! What each kind of unit adds to a load: the maps and routers on the way to it, then its own file and inputs.

use std::path::Path;

use super::Load;
use crate::model::{CONTEXT, Form, MAPS, PartKind};
use crate::path::{self, Within};
use crate::reading::{Confidence, Cue, Need, Place, Role, is_in_standing_list, is_standing};
use crate::workspace::{
    FileKind, Layer, Link, Room, Source, Stage, State, Task, Unit, Workspace, explain,
};

impl Load {
    pub(super) fn add_unit(&mut self, workspace: &Workspace, unit: &Unit) {
        match unit {
            Unit::Stage(stage) => self.add_stage(workspace, stage),
            Unit::Room(room) => self.add_room(workspace, room),
            Unit::Task(task) => self.add_task(workspace, task),
        }
    }

    fn add_stage(&mut self, workspace: &Workspace, stage: &Stage) {
        let mut files = vec![stage.contract.clone()];
        let contract = workspace.contracts.of(stage);
        if let Some(contract) = &contract {
            files.push(contract.file.clone());
            files.extend(contract.others.iter().cloned());
        }
        files.dedup();
        for file in &files {
            self.add(workspace, file, Layer::Contract, &[]);
        }
        self.add_way_down(workspace, &stage.folder);
        let sources: Vec<_> = files
            .iter()
            .filter_map(|file| workspace.source(file))
            .collect();
        for source in &sources {
            self.add_inputs(workspace, source);
        }
        let has_inputs =
            contract.is_some_and(|contract| contract.meaning.part(PartKind::Inputs).is_some());
        for source in &sources {
            self.list_the_doubtful(source, has_inputs);
        }
    }

    fn add_room(&mut self, workspace: &Workspace, room: &Room) {
        self.add(workspace, &room.file, Layer::Contract, &[]);
        self.add_way_down(workspace, &room.folder);
        let Some(source) = workspace.source(&room.file) else {
            return;
        };
        self.add_orders(workspace, &source);
        let tasks = source.tasks();
        for task in &tasks {
            for link in source.links_of_task(task.row) {
                let is_in = |other: &Task| {
                    source
                        .links_of_task(other.row)
                        .any(|same| same.to.path == link.to.path)
                };
                if tasks.len() > 1 && link.to.state == State::File && tasks.iter().all(is_in) {
                    self.add_link(workspace, link);
                } else {
                    self.offer(workspace, link, &format!("for the task \"{}\"", task.name));
                }
            }
        }
    }

    fn add_task(&mut self, workspace: &Workspace, task: &Task) {
        let Some(source) = workspace.source(&task.file) else {
            return;
        };
        let links: Vec<Link> = source.links_of_task(task.row).collect();
        let unit_at = |link: &Link| {
            workspace
                .unit_at(&link.to.path)
                .filter(|_| link.to.exists())
        };
        // Of several stages in one row, the agent starts with the first.
        let destination = links.iter().find_map(unit_at);
        let own = workspace.unit_at(&task.file);
        for unit in destination.iter().chain(&own) {
            self.add_unit(workspace, unit);
        }
        self.add_way_down(workspace, path::parent(&task.file));
        // What the room offers for its other tasks is no part of this one.
        if own.is_some() && destination.is_none() {
            self.on_demand.clear();
        }
        for link in links {
            match unit_at(&link) {
                Some(unit) if Some(&unit) == destination.as_ref() => {}
                Some(_) => self.offer(workspace, link, "a further stage or room of the row"),
                None => self.add_in_place(workspace, link),
            }
        }
    }

    /// Each map and router from the project's top down to a folder, with what they order read.
    fn add_way_down(&mut self, workspace: &Workspace, folder: &Path) {
        let mut files = Vec::new();
        for above in workspace.way_down(folder) {
            let mut maps = workspace.memory_in(above);
            let imported = workspace
                .imports_from(&maps)
                .into_iter()
                .filter(|imported| imported.is_loaded());
            maps.extend(imported.map(|imported| imported.path));
            files.extend(maps.into_iter().map(|map| (map, Layer::Map)));
            if workspace.files.listing(above).has_file(CONTEXT) {
                files.push((above.join(CONTEXT), Layer::Router));
            }
        }
        files.retain(|(file, _)| !self.has(file));
        for (file, layer) in &files {
            self.add(workspace, file, *layer, &[]);
        }
        for (file, _) in files
            .iter()
            .filter(|(file, _)| path::is_markdown(path::name(file)))
        {
            // The inputs of a stage that only lies on the way are not those of what lies in it.
            if let Some(source) = workspace.source(file)
                && source.kind != FileKind::Contract
            {
                self.add_orders(workspace, &source);
            }
        }
    }

    /// The files that a map, a router or a room says to read whatever the task.
    fn add_orders(&mut self, workspace: &Workspace, source: &Source) {
        let is_map = self
            .items
            .iter()
            .any(|item| item.layer == Layer::Map && item.document.path == source.path);
        for link in source.links().filter(|link| is_ordered(workspace, *link)) {
            let file = &link.to.path;
            if self.has(file) {
                continue;
            }
            if !is_map {
                self.add_link(workspace, link);
                continue;
            }
            self.add(workspace, file, Layer::Map, &link.reference.citations);
            if MAPS.contains(&path::name(file))
                && self.has(file)
                && let Some(map) = workspace.source(file)
            {
                self.add_orders(workspace, &map);
            }
        }
    }

    fn add_inputs(&mut self, workspace: &Workspace, contract: &Source) {
        let inputs: Vec<Link> = contract
            .links()
            .filter(|link| link.reading.role == Role::Input)
            .collect();
        // A step that reads a file does so on the terms on which Inputs list it.
        let listed_on_demand: Vec<&Link> = inputs
            .iter()
            .filter(|link| {
                link.reading.place == Place::Inputs
                    && link.reading.is_leading()
                    && link.reading.need == Need::OnDemand
            })
            .collect();
        for row in inputs.chunk_by(|a, b| a.reference.entry == b.reference.entry) {
            let first_choice = row
                .iter()
                .position(|link| link.reading.need == Need::OneOf)
                .unwrap_or(row.len());
            for &link in &row[..first_choice] {
                let is_repeated = link.reading.confidence == Confidence::Guessed
                    && listed_on_demand
                        .iter()
                        .any(|listed| listed.to.path == link.to.path);
                if is_repeated || matches!(link.reading.need, Need::OnDemand | Need::OnRevision) {
                    self.offer(workspace, link, &format!("read as {}", explain::role(link)));
                } else {
                    self.add_in_place(workspace, link);
                }
            }
            self.add_largest_of(workspace, &row[first_choice..]);
        }
        for &words in &contract.meaning.pathless_inputs {
            self.leave_out(&contract.text[words], "not a file");
        }
    }

    /// Whatever may be an input and is not loaded gets a line that says why.
    fn list_the_doubtful(&mut self, contract: &Source, has_inputs: bool) {
        for link in contract.links() {
            let Link {
                reading,
                reference,
                to,
                ..
            } = link;
            let part = contract
                .meaning
                .part_at(reference.span.start)
                .map(|part| part.kind);
            let is_guessed =
                reading.confidence == Confidence::Guessed || reading.role == Role::Mention;
            let is_listed = reading.place == Place::FileList && reading.is_leading();
            let is_in_doubt = (is_guessed && part == Some(PartKind::Inputs))
                || (reading.role == Role::Mention && (is_listed || !has_inputs));
            if is_in_doubt
                && reading.role != Role::Input
                && to.state == State::File
                && !self.has(&to.path)
            {
                self.leave_out(
                    &contract.text[reference.span],
                    &format!("read as {}", explain::role(link)),
                );
            }
        }
    }
}

fn is_ordered(
    workspace: &Workspace,
    Link {
        source,
        reference,
        reading,
        to,
        ..
    }: Link,
) -> bool {
    let is_foreign = to.by_name && !workspace.layout.owns(&source.path);
    // Another stage's or room's file is a route, unless it is listed as something to load.
    let is_a_route = path::name(&to.path) == CONTEXT
        && (reading.place != Place::Inputs || source.kind != FileKind::Room);
    if to.state != State::File
        || is_foreign
        || is_a_route
        || reference.form == Form::Import
        || !to.path.is_within(&workspace.project)
    {
        return false;
    }
    let is_a_map =
        MAPS.contains(&path::name(&to.path)) && path::parent(&to.path) == source.folder();
    let is_always = matches!(reading.need, Need::Always | Need::Optional);
    let stands = || is_standing(source, reference, &source.meaning.vocabulary);
    match reading.role {
        Role::Input if is_a_map => true,
        // A map that opens by naming the one beside it hands over to that.
        Role::Mention if is_a_map => {
            workspace.memory_in(source.folder()).first() == Some(&source.path) && stands()
        }
        Role::Input => is_always && (reading.place == Place::Inputs || stands()),
        Role::Mention => {
            is_always
                && reading.is_leading()
                && !reading.has(Cue::Column)
                && is_in_standing_list(source, reference, &source.meaning.vocabulary)
        }
        _ => false,
    }
}
