//! The names of the commands that editor plugins call.

pub const ADD_STAGE: &str = "icm.addStage";
pub const ADD_ROOM: &str = "icm.addRoom";
pub const SHOW_COST: &str = "icm.showCost";
pub const NAMES: [&str; 10] = [
    "icm.stages",
    "icm.cost",
    "icm.status",
    "icm.context",
    "icm.graph",
    SHOW_COST,
    ADD_STAGE,
    ADD_ROOM,
    "icm.renameStage",
    "icm.moveStage",
];
