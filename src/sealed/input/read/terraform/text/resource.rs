//! What is printed below a resource's header: remarks, the line that opens its block, and the body.

use super::body::{self, Body};
use crate::sealed::input::decode::BREAK;
use crate::sealed::input::read::lines::{PeekableLines, is_ellipsis};
use crate::sealed::input::read::terraform::entry::edit_facts;
use crate::sealed::input::read::terraform::values::ECHOING_TYPE;
use crate::sealed::model::terraform::split_address;
use crate::sealed::model::{Action, Bag, Change, Drift, FileText, Reason, ReplaceOrder, Resource, Value};

/// Words in the remarks below a header. The first match counts.
const REMARKS: &[(&str, Reason)] = &[
    (" was moved to ", Reason::NoMoveTarget),
    (" is not in configuration", Reason::BlockGone),
    ("(because enabled is false", Reason::Disabled),
    ("(because ", Reason::KeyGone),
    ("config refers to values not yet known", Reason::ReadAwaitsValues),
    ("with changes pending", Reason::ReadAwaitsDependency),
    ("this will destroy the imported resource", Reason::Imported),
];

pub(super) fn read_change(mut change: Change, file: &FileText, lines: &mut PeekableLines) -> Change {
    while let Some(remark) = next_remark(lines) {
        add_remark(&mut change, file, remark);
    }
    let (symbol, body) = read_block(file, lines);
    with_body(change, symbol, body)
}

/// `symbol` is the one that opens its block.
pub(super) fn with_body(mut change: Change, symbol: &str, body: Body) -> Change {
    if change.action == Action::Replace {
        // A dot stands for forgetting the old object.
        change.keeps_old_object = symbol.contains('.');
        change.replace_keys = body.forcing;
        change.order = match symbol {
            "-/+" => Some(ReplaceOrder::DeleteFirst),
            "+/-" | "+/." | "./+" => Some(ReplaceOrder::CreateFirst),
            _ => None,
        };
    }
    if let Some(old) = &mut change.old {
        fill(old, body.values.old);
        old.tainted = change.reason == Some(Reason::Tainted);
    }
    if let Some(new) = &mut change.new {
        fill(new, body.values.new);
    }
    change
}

pub(super) fn read_drift(mut drift: Drift, file: &FileText, lines: &mut PeekableLines) -> Drift {
    while next_remark(lines).is_some() {}
    let (_, body) = read_block(file, lines);
    fill(&mut drift.stored, body.values.old);
    if let Some(found) = &mut drift.found {
        fill(found, body.values.new);
    }
    drift
}

fn next_remark<'a>(lines: &mut PeekableLines<'a>) -> Option<&'a str> {
    let is_remark = |line: &str| line.starts_with("# (") || line.starts_with("# Warning");
    lines.next_if(|line| is_remark(line.trim_start())).map(str::trim)
}

fn add_remark(change: &mut Change, file: &FileText, remark: &str) {
    if let Some((previous, _)) = remark.strip_prefix("# (moved from ").and_then(split_address) {
        if let Some(old) = &mut change.old {
            old.address = file.share(previous);
        }
    } else if let Some(id) = remark.strip_prefix("# (imported from \"").and_then(|id| id.strip_suffix("\")")) {
        if let Some(new) = &mut change.new {
            edit_facts(new, |facts| facts.import_id = Some(file.share(id)));
        }
    } else if let Some((_, reason)) = REMARKS.iter().find(|(words, _)| remark.contains(words)) {
        change.reason = Some(*reason);
    }
}

/// Gives the symbol that opens the block, such as `-/+`, and its body. An excerpt may lack either.
fn read_block<'a>(file: &FileText, lines: &mut PeekableLines<'a>) -> (&'a str, Body) {
    let is_opening = |line: &str| line.contains("resource \"") || line.contains(" data \"");
    let is_gap = |line: &&str| line.trim().is_empty() && *line != BREAK || is_ellipsis(line);
    let first = lines.clone().find(|line| !is_gap(line)).unwrap_or_default();
    if body::is_marked_entry(first) && !is_opening(first) {
        return ("", body::read(file, lines));
    }
    if !is_opening(first) {
        return ("", Body::default());
    }
    lines.find(|line| !is_gap(line));
    let symbol = first.split_whitespace().next().unwrap_or_default();
    let body = if first.trim_end().ends_with('{') { body::read(file, lines) } else { Body::default() };
    (symbol, body)
}

fn fill(resource: &mut Resource, printed: Option<Value>) {
    let Some(Value::Map(printed)) = printed else { return };
    let is_echo = |key: &str| resource.kind == ECHOING_TYPE && key == "output";
    let printed = Value::Map(printed.cloned_members().filter(|(key, _)| !is_echo(key)).collect());
    resource.id = printed.get("id").and_then(Value::as_text).filter(|id| !id.is_empty()).cloned();
    resource.inputs = Bag::from(printed);
    resource.outputs = resource.inputs.clone();
}
