//! What each kind of unit adds to a load: the maps and routers on the way to it, then its own file and inputs.

use std::path::Path;

use super::Load;
use crate::model::{CONTEXT, Form, MAPS, PartKind};
use crate::path::{self, Within};
use crate::reading::{Confidence, Cue, Need, Place, Role, is_in_standing_list, is_standing};
use crate::workspace::{
    FileKind, LOCAL_NOTES, Layer, Link, Room, Source, Stage, State, Task, Unit, Workspace, explain,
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
        self.add_room_without_tasks(workspace, room);
        let Some(source) = workspace.source(&room.file) else {
            return;
        };
        let tasks = source.tasks();
        for task in &tasks {
            for link in source.links_of_task(task.row) {
                let is_in = |other: &Task| {
                    source
                        .links_of_task(other.row)
                        .any(|same| is_the_same_read(same, link))
                };
                if tasks.len() > 1 && link.to.state == State::File && tasks.iter().all(is_in) {
                    self.add_link(workspace, link);
                } else {
                    self.offer(workspace, link, &format!("for the task \"{}\"", task.name));
                }
            }
        }
    }

    fn add_room_without_tasks(&mut self, workspace: &Workspace, room: &Room) {
        self.add(workspace, &room.file, Layer::Contract, &[]);
        self.add_way_down(workspace, &room.folder);
        let Some(source) = workspace.source(&room.file) else {
            return;
        };
        let listed: Vec<Link> = source
            .links()
            .filter(|link| link.reading.role == Role::Input && link.reading.place == Place::Inputs)
            .collect();
        self.add_rows(workspace, &listed);
        self.add_orders(workspace, &source);
        self.list_own_disk_paths(workspace, &source);
    }

    fn add_task(&mut self, workspace: &Workspace, task: &Task) {
        let Some(source) = workspace.source(&task.file) else {
            return;
        };
        let (mut files, mut has_arrived) = (Vec::new(), false);
        for link in source.links_of_task(task.row) {
            let unit = workspace
                .unit_at(&link.to.path)
                .filter(|_| link.to.exists());
            match unit {
                // Of several stages in one row, the agent starts with the first.
                Some(unit) if !has_arrived => {
                    has_arrived = true;
                    self.add_unit(workspace, &unit);
                }
                Some(_) if self.has(&link.to.path) => {}
                Some(_) => self.offer(workspace, link, "a further stage or room of the row"),
                None => files.push(link),
            }
        }
        match workspace.unit_at(&task.file) {
            Some(Unit::Room(room)) => self.add_room_without_tasks(workspace, &room),
            _ => self.add_way_down(workspace, path::parent(&task.file)),
        }
        self.add_rows(workspace, &files);
    }

    /// Each map and router from the project's top down to a folder, with what they order read.
    fn add_way_down(&mut self, workspace: &Workspace, folder: &Path) {
        let mut files = Vec::new();
        for above in workspace.way_down(folder) {
            let maps = workspace.memory_in(above, &folder.join(CONTEXT)).files;
            files.extend(maps.into_iter().map(|map| (map, Layer::Map)));
            if workspace.files.listing(above).has_file(CONTEXT) {
                files.push((above.join(CONTEXT), Layer::Router));
            }
        }
        files.retain(|(file, _)| !self.has(file));
        for (file, layer) in &files {
            self.add(workspace, file, *layer, &[]);
        }
        for item in self
            .items
            .iter_mut()
            .filter(|item| item.path.ends_with(LOCAL_NOTES))
        {
            item.note = Some("your own notes, which others may not be meant to see".to_owned());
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
            self.note_portion(workspace, link, file);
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
        self.add_rows(workspace, &inputs);
        self.list_own_disk_paths(workspace, contract);
        for &words in &contract.meaning.pathless_inputs {
            self.leave_out(&contract.text[words], "not a file");
        }
    }

    fn list_own_disk_paths(&mut self, workspace: &Workspace, source: &Source) {
        for found in workspace.own_disk_paths(source) {
            if !self.has(&found.target) {
                self.leave_out(
                    &workspace.show(&found.target),
                    "named by a path that works on one machine only",
                );
            }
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
            workspace.maps_in(source.folder()).first() == Some(&source.path) && stands()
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

fn is_the_same_read(a: Link, b: Link) -> bool {
    let (own, other) = (a.reference.citations.iter(), b.reference.citations.iter());
    let is_firm = a.reading.need != Need::OneOf && !a.reading.has(Cue::AsNeeded);
    is_firm
        && a.to.path == b.to.path
        && own
            .map(|cited| &cited.name)
            .eq(other.map(|cited| &cited.name))
}
