//! Cuts a log where it switches to another workspace.

use super::section::{Expected, Headed, Origin, Section, cut_at_headings};
use crate::sealed::model::FileText;

pub(super) const DEFAULT_WORKSPACE: &str = "default";

pub(super) fn split(section: Section) -> Vec<Section> {
    let Headed { preamble, parts } = cut_at_headings(&section.text, switched_to);
    let is_already_named = section.origin.unit.is_some() && parts.len() == 1;
    if parts.is_empty() || is_already_named {
        return vec![section];
    }
    let plain = Origin { expected: Expected::Anything, complaint: None, ..section.origin.clone() };
    let mut sections = vec![Section { text: preamble, origin: plain.clone() }];
    for (workspace, text) in parts {
        // Scripts go back to the default workspace when they are done.
        let expected = if workspace == DEFAULT_WORKSPACE { Expected::Anything } else { Expected::Run };
        sections.push(Section { text, origin: Origin { workspace: Some(workspace), expected, ..plain.clone() } });
    }
    if let Some(last) = sections.last_mut() {
        last.origin.complaint = section.origin.complaint;
    }
    sections
}

fn switched_to(line: &str) -> Option<FileText> {
    let openings = ["Switched to workspace \"", "Created and switched to workspace \""];
    let quoted = openings.iter().find_map(|opening| line.trim_start().strip_prefix(opening))?;
    Some(quoted.split_once('"')?.0.into())
}
