//! Where the user puts a file: in which drop, at which moment and in which unit.

use serde::{Deserialize, Serialize};

/// How a file was given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// Files given together share a number, and later ones have a larger.
    pub drop: u32,
    /// The user says that it is of an earlier moment.
    pub before: bool,
    /// The user says that it is of this unit.
    pub unit: Option<UnitKey>,
    /// It was in a folder or an archive, so it may have nothing to do with any run.
    pub found: bool,
    /// With `/` between folders, when the name is not all of it.
    pub path: Option<String>,
}

/// Names a unit by a record that is in it, so that it holds as long as that file keeps its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitKey {
    /// The file's place among those given.
    pub file: usize,
    pub record: usize,
}
