//! What the page and its worker say to each other. Each message is an array: one of these, then any files.

use serde::{Deserialize, Serialize};

use super::Options;
use super::view::{ChangePage, ChangeQuery, Diff, HandOver, View};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with the files, and the number of the drop that brought each.
    Diagnose {
        drops: Vec<u32>,
        options: Options,
    },
    View(Options),
    Markdown(Options),
    Changes(ChangeQuery),
    ChangeDiff(usize),
    HandOver {
        keep_names: bool,
    },
    /// Places in [`View::repairs`].
    Repair(Vec<usize>),
}

/// Each request gets one, in order, after any number of [`Reply::Progress`].
#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// How much of the files has been read, in percent. The worker's script sends it.
    Progress(u8),
    View(Box<View>),
    Markdown(String),
    Changes(ChangePage),
    ChangeDiff(Option<Diff>),
    HandOver(HandOver),
    /// Comes with the repaired export, as a blob.
    Repaired,
    NotRepaired(String),
    /// Sent by the worker's script, when the wasm traps.
    Crashed,
}
