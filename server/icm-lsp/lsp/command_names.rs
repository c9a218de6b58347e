//! The names of the commands that editor plugins call.

pub const STAGES: &str = "icm.stages";
pub const COST: &str = "icm.cost";
pub const STATUS: &str = "icm.status";
pub const CONTEXT: &str = "icm.context";
pub const GRAPH: &str = "icm.graph";
pub const SHOW_COST: &str = "icm.showCost";
pub const SECTIONS: &str = "icm.sections";
pub const QUESTIONS: &str = "icm.questions";
pub const ADD_STAGE: &str = "icm.addStage";
pub const ADD_ROOM: &str = "icm.addRoom";
pub const RENAME_STAGE: &str = "icm.renameStage";
pub const MOVE_STAGE: &str = "icm.moveStage";
pub const REMOVE_STAGE: &str = "icm.removeStage";
pub const REWIRE: &str = "icm.rewire";
pub const MOVE_SECTION: &str = "icm.moveSection";
pub const ADOPT: &str = "icm.adopt";
pub const SET_UP: &str = "icm.setup";
pub const APPLY_ACTION: &str = "icm.applyAction";
pub const UNDO: &str = "icm.undo";
pub const TRACE: &str = "icm.trace";
pub const EDITS: &str = "icm.edits";
pub const DONE: &str = "icm.done";
pub const APPROVE: &str = "icm.approve";

/// Those that change nothing.
pub const READING: &[&str] = &[
    STAGES, COST, STATUS, CONTEXT, GRAPH, SHOW_COST, SECTIONS, QUESTIONS, TRACE, EDITS,
];

pub const NAMES: &[&str] = &[
    TRACE,
    EDITS,
    DONE,
    APPROVE,
    STAGES,
    COST,
    STATUS,
    CONTEXT,
    GRAPH,
    SHOW_COST,
    SECTIONS,
    QUESTIONS,
    ADD_STAGE,
    ADD_ROOM,
    RENAME_STAGE,
    MOVE_STAGE,
    REMOVE_STAGE,
    REWIRE,
    MOVE_SECTION,
    ADOPT,
    SET_UP,
    APPLY_ACTION,
    UNDO,
];
