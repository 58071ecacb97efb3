//! The comment lines that announce one resource of a printed plan.

use super::super::entry::{edit_facts, resource_at};
use super::super::ledger::{Ledger, bare_change};
use super::super::values::ECHOING_TYPE;
use super::{Lines, body};
use crate::model::terraform::split_address;
use crate::model::{Action, Bag, Change, Drift, FileText, Reason, ReplaceOrder, Resource, Value};

/// How a header goes on after the address. The first match counts.
const ENDINGS: &[(&str, Action, Option<Reason>)] = &[
    ("will be created", Action::Create, None),
    ("will be updated in-place", Action::Update, None),
    ("will be destroyed", Action::Delete, None),
    ("must be replaced", Action::Replace, Some(Reason::CannotUpdate)),
    ("is tainted, so", Action::Replace, Some(Reason::Tainted)),
    ("will be replaced, as requested", Action::Replace, Some(Reason::Requested)),
    ("will be replaced due to changes in replace_triggered_by", Action::Replace, Some(Reason::Triggered)),
    ("will be replaced", Action::Replace, None),
    ("will be read during apply", Action::Read, None),
    ("will be imported", Action::Import, None),
    ("will no longer be managed", Action::Forget, None),
    ("will be removed from", Action::Forget, None),
];

/// Words in the remarks below a header. The first match counts.
const REMARKS: &[(&str, Reason)] = &[
    (" was moved to ", Reason::NoMoveTarget),
    (" is not in configuration", Reason::BlockGone),
    ("(because ", Reason::KeyGone),
    ("config refers to values not yet known", Reason::ReadAwaitsValues),
    ("with changes pending", Reason::ReadAwaitsDependency),
    ("this will destroy the imported resource", Reason::Imported),
];

pub(super) enum Header {
    Planned(Change),
    Drifted { resource: Resource, gone: bool },
}

/// Takes " (deposed object 1a2b3c4d)" off the text that follows an address.
pub(super) fn strip_deposed(text: &str) -> (bool, &str) {
    let rest = text.strip_prefix(" (deposed object ").and_then(|rest| rest.split_once(')'));
    rest.map_or((false, text), |(_, rest)| (true, rest))
}

impl Header {
    pub(super) fn parse(file: &FileText, line: &str) -> Option<Self> {
        let (address, rest) = split_address(line.strip_prefix("# ")?.trim_start())?;
        let (deposed, rest) = strip_deposed(rest);
        let (address, rest) = (file.share(address), rest.trim_start());
        if let Some((new, _)) = rest.strip_prefix("has moved to ").and_then(split_address) {
            let mut change = bare_change(&file.share(new), Action::Keep)?;
            change.old.iter_mut().for_each(|old| old.address = address.clone());
            return Some(Self::Planned(change));
        }
        if matches!(rest, "has changed" | "has been changed" | "has been deleted") {
            return Some(Self::Drifted { resource: resource_at(&address)?, gone: rest.ends_with("deleted") });
        }
        let &(_, action, reason) = ENDINGS.iter().find(|(words, ..)| rest.starts_with(words))?;
        let action = if deposed && action == Action::Delete { Action::DeleteLeftover } else { action };
        Some(Self::Planned(Change { reason, ..bare_change(&address, action)? }))
    }

    /// Reads the remarks and the body that follow the header.
    pub(super) fn read(mut self, file: &FileText, lines: &mut Lines, ledger: &mut Ledger, drifts: &mut Vec<Drift>) {
        let is_remark = |line: &&str| ["# (", "# Warning"].iter().any(|opening| line.trim_start().starts_with(opening));
        while let Some(remark) = lines.next_if(is_remark) {
            if let Self::Planned(change) = &mut self {
                take_remark(change, file, remark.trim());
            }
        }
        let opening = lines.next_if(|line| line.contains("resource \"") || line.contains(" data \""));
        let printed = opening.filter(|line| line.trim_end().ends_with('{')).map(|_| body::read(file, lines));
        let (before, after, forcing) = match printed {
            Some(body) => (Some(body.before), Some(body.after), body.forcing),
            None => (None, None, Vec::new()),
        };
        match self {
            Self::Drifted { resource, gone } => {
                let (mut stored, mut found) = (resource.clone(), resource);
                fill(&mut stored, before);
                fill(&mut found, after);
                drifts.push(Drift { stored, found: (!gone).then_some(found), paths: Vec::new() });
            }
            Self::Planned(mut change) => {
                if change.action == Action::Replace {
                    let symbol = opening.and_then(|line| line.split_whitespace().next()).unwrap_or_default();
                    change.keeps_old_object = symbol.contains('.');
                    change.replace_keys = forcing;
                    change.order = match symbol {
                        "-/+" => Some(ReplaceOrder::DeleteFirst),
                        "+/-" | "+/." | "./+" => Some(ReplaceOrder::CreateFirst),
                        _ => None,
                    };
                }
                if let Some(old) = &mut change.old {
                    fill(old, before);
                    old.tainted = change.reason == Some(Reason::Tainted);
                }
                if let Some(new) = &mut change.new {
                    fill(new, after);
                }
                ledger.announce(change);
            }
        }
    }
}

fn take_remark(change: &mut Change, file: &FileText, remark: &str) {
    if let Some((previous, _)) = remark.strip_prefix("# (moved from ").and_then(split_address) {
        change.old.iter_mut().for_each(|old| old.address = file.share(previous));
    } else if let Some(id) = remark.strip_prefix("# (imported from \"").and_then(|id| id.strip_suffix("\")")) {
        change.new.iter_mut().for_each(|new| edit_facts(new, |facts| facts.import_id = Some(file.share(id))));
    } else if let Some((_, reason)) = REMARKS.iter().find(|(words, _)| remark.contains(words)) {
        change.reason = Some(*reason);
    }
}

fn fill(resource: &mut Resource, printed: Option<Value>) {
    let Some(Value::Map(printed)) = printed else { return };
    let echoes = resource.kind == ECHOING_TYPE;
    let printed = Value::Map(printed.into_members().filter(|(key, _)| !echoes || key != "output").collect());
    resource.id = printed.get("id").and_then(Value::as_text).filter(|id| !id.is_empty()).cloned();
    resource.inputs = Bag::from(printed);
    resource.outputs = resource.inputs.clone();
}
