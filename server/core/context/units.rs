//! What each kind of unit adds to a load: the maps and routers on the way to it, then its own file and inputs.

use std::path::Path;

use super::item::Item;
use super::links::{beside, is_on_demand};
use super::loader::Loader;
use crate::model::{CONTEXT, PartKind};
use crate::path;
use crate::reading::{Confidence, Need, Place, Role, flow};
use crate::workspace::{
    FileKind, LOCAL_NOTES, Layer, Link, Room, Source, Stage, State, Task, Unit, explain,
};

impl Loader<'_> {
    pub(super) fn add_unit(&mut self, unit: &Unit) {
        match unit {
            Unit::Stage(stage) => self.add_stage(stage),
            Unit::Room(room) => self.add_room(room),
            Unit::Task(task) => self.add_task(task),
        }
    }

    fn add_stage(&mut self, stage: &Stage) {
        let mut files = vec![stage.contract.clone()];
        let contract = self.workspace.contracts.of(stage);
        if let Some(contract) = &contract {
            files.push(contract.file.clone());
            files.extend(contract.others.iter().cloned());
        }
        files.dedup();
        for file in &files {
            self.add(file, Layer::Contract, &[]);
        }
        self.add_way_down(&stage.folder);
        let sources: Vec<_> = files
            .iter()
            .filter_map(|file| self.workspace.source(file))
            .collect();
        for source in &sources {
            self.add_inputs(stage, source);
        }
        let has_inputs =
            contract.is_some_and(|contract| contract.meaning.part(PartKind::Inputs).is_some());
        for source in &sources {
            self.list_the_doubtful(source, has_inputs);
        }
    }

    fn add_room(&mut self, room: &Room) {
        self.add_room_without_tasks(room);
        let Some(source) = self.workspace.source(&room.file) else {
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
                    self.add_link(link);
                } else {
                    self.offer(link, &format!("for the task \"{}\"", task.name));
                }
            }
        }
    }

    fn add_room_without_tasks(&mut self, room: &Room) {
        self.add(&room.file, Layer::Contract, &[]);
        self.add_way_down(&room.folder);
        let Some(source) = self.workspace.source(&room.file) else {
            return;
        };
        let listed: Vec<Link> = source
            .links()
            .filter(|link| link.reading.role == Role::Input && link.reading.place == Place::Inputs)
            .collect();
        self.add_rows(&listed);
        self.add_orders(&source, &room.folder);
        self.list_own_disk_paths(&source);
    }

    fn add_task(&mut self, task: &Task) {
        let Some(source) = self.workspace.source(&task.file) else {
            return;
        };
        let (mut files, mut has_arrived) = (Vec::new(), false);
        for link in source.links_of_task(task.row) {
            let unit = self
                .workspace
                .unit_at(&link.to.path)
                .filter(|_| link.to.exists());
            match unit {
                // Of several stages in one row, the agent starts with the first.
                Some(unit) if !has_arrived => {
                    has_arrived = true;
                    self.add_unit(&unit);
                }
                Some(_) if self.has(&link.to.path) => {}
                Some(_) => self.offer(link, "the row names another stage or room first"),
                None => files.push(link),
            }
        }
        match self.workspace.unit_at(&task.file) {
            Some(Unit::Room(room)) => self.add_room_without_tasks(&room),
            _ => self.add_way_down(path::parent(&task.file)),
        }
        self.add_rows(&files);
    }

    /// Each map and router from the project's top down to a folder, with what they order read.
    fn add_way_down(&mut self, folder: &Path) {
        let workspace = self.workspace;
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
            self.add(file, *layer, &[]);
        }
        for item in self
            .load
            .items
            .iter_mut()
            .filter(|item| item.path.ends_with(LOCAL_NOTES))
        {
            item.note = Some("your personal notes, which may be private".to_owned());
        }
        for (file, _) in files
            .iter()
            .filter(|(file, _)| path::is_markdown(path::name(file)))
        {
            // The inputs of a stage that only lies on the way are not those of what lies in it.
            if let Some(source) = workspace.source(file)
                && source.kind != FileKind::Contract
            {
                self.add_orders(&source, folder);
            }
        }
    }

    fn add_inputs(&mut self, stage: &Stage, contract: &Source) {
        let workspace = self.workspace;
        let has_inputs = contract.meaning.part(PartKind::Inputs).is_some();
        // A contract that has no list of inputs says in other ways what it reads.
        let is_an_input = |link: &Link| match link.reading.role {
            Role::Input => true,
            Role::Mention if !has_inputs && link.to.state == State::File => {
                beside(*link).is_to_be_used() || beside(*link).is_ordered_by_its_row()
            }
            _ => false,
        };
        let mut inputs: Vec<Link> = contract.links().filter(is_an_input).collect();
        // "Previous stage output/" does not mean the stage's own.
        let own_output = workspace.outputs.output_folder(stage);
        let is_anothers = |link: &mut Link| {
            link.to.path == own_output
                && flow::names_the_previous_stage(&contract.meaning, link.reference.entry)
        };
        let misnamed: Vec<Link> = inputs.extract_if(.., is_anothers).collect();
        self.add_rows(&inputs);
        let siblings = workspace.layout.siblings(stage.group());
        if let Some(link) = misnamed.first()
            && let Some(previous) = siblings.iter().rfind(|other| other.precedes(stage))
        {
            let mut to = link.to.clone();
            to.path = workspace.outputs.output_folder(previous);
            (to.reached, to.state) = (to.path.clone(), State::Folder);
            self.add_link(Link { to: &to, ..*link });
        }
        // An input that is itself a list of what to load brings that with it.
        let lists = inputs.iter().map(|link| &link.to.path);
        for file in lists.filter(|file| path::name(file) == CONTEXT) {
            let is_read_whole = |item: &Item| item.path == *file && item.sections.is_none();
            if let Some(list) = workspace.source(file)
                && list.kind == FileKind::Room
                && self.load.items.iter().any(is_read_whole)
            {
                self.add_orders(&list, &stage.folder);
            }
        }
        self.list_own_disk_paths(contract);
        for &words in &contract.meaning.pathless_inputs {
            self.leave_out(&contract.text[words], "not a file");
        }
    }

    fn list_own_disk_paths(&mut self, source: &Source) {
        for found in self.workspace.own_disk_paths(source) {
            if !self.has(&found.target) {
                self.leave_out(
                    &self.workspace.show(&found.target),
                    "its path works on one computer only",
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

fn is_the_same_read(a: Link, b: Link) -> bool {
    let (own, other) = (a.reference.citations.iter(), b.reference.citations.iter());
    a.to.path == b.to.path
        && a.reading.need != Need::OneOf
        && !is_on_demand(a)
        && own
            .map(|cited| &cited.name)
            .eq(other.map(|cited| &cited.name))
}
