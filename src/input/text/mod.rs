//! Pulumi's output for people, and error logs.

use super::Part;
use crate::model::{Failure, FileText};

pub(super) fn read(_text: &FileText) -> Vec<Part> {
    Vec::new()
}

pub(super) fn failures(_text: &FileText) -> Vec<Failure> {
    Vec::new()
}
