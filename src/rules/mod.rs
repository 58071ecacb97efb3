//! Facts to findings. Rules never see or silence each other.

mod finding;

pub(crate) use finding::{Confidence, DiffRow, Evidence, Finding, Link, Outcome, RowRole, Severity};
