//! Folds steps into changes: the up to three steps of a replace become one.

use foldhash::HashMap;

use super::entry::{bare, facts};
use super::step::{Op, Step};
use crate::model::pulumi::Urn;
use crate::model::{Action, Change, Completeness, Detail, FileText, Progress, Reason, ReplaceOrder, Role, Run};

/// Fills in the changes of `run`, whose other fields say what the steps can be trusted to show.
pub(super) fn fold(steps: Vec<Step>, run: &mut Run) {
    let has_flags = matches!(run.detail, Detail::Full | Detail::Values);
    let mut folder = Folder { changes: Vec::with_capacity(steps.len()), replaces: HashMap::default(), has_flags };
    for step in steps {
        folder.add(step);
    }
    for parts in folder.replaces.values() {
        if let Some(change) = folder.changes.get_mut(parts.change) {
            parts.conclude(change, run, has_flags);
        }
    }
    folder.changes.iter_mut().for_each(complete_sides);
    run.unlisted = folder.changes.extract_if(.., |change| is_unlisted(change)).collect();
    run.changes = folder.changes;
}

struct Folder {
    changes: Vec<Change>,
    /// By the old URN, which is the one that a `delete-replaced` step has.
    replaces: HashMap<FileText, Parts>,
    /// Whether the form marks a copy that awaits deletion.
    has_flags: bool,
}

/// The steps of one replace that were seen, and how far each got.
#[derive(Default)]
struct Parts {
    change: usize,
    marker: Option<Progress>,
    create: Option<Progress>,
    delete: Option<Progress>,
}

impl Folder {
    fn add(&mut self, step: Step) {
        let action = match step.op {
            Op::Same => Action::Keep,
            Op::Read => Action::Read,
            Op::Create => Action::Create,
            Op::Update => Action::Update,
            Op::Import => Action::Import,
            Op::Discard => Action::Forget,
            Op::Delete if step.old.as_ref().is_some_and(|old| old.leftover) => Action::DeleteLeftover,
            Op::Delete => Action::Delete,
            Op::DeleteReplaced | Op::DiscardReplaced if self.deletes_leftover(&step) => Action::DeleteLeftover,
            Op::Refresh | Op::Internal | Op::Unknown => return,
            _ => return self.add_to_replace(step),
        };
        let mut change = Change { progress: step.progress, ..Change::new(step.urn.clone(), action) };
        describe(&mut change, step);
        self.changes.push(change);
    }

    fn deletes_leftover(&self, step: &Step) -> bool {
        let Some(parts) = self.replaces.get(&step.urn) else {
            return step.old.as_ref().is_some_and(|old| old.leftover);
        };
        let replaced = self.changes.get(parts.change).and_then(|change| change.old.as_ref()?.id.as_ref());
        let deleted = step.old.as_ref().and_then(|old| old.id.as_ref());
        parts.delete.is_some() || replaced.zip(deleted).is_some_and(|(replaced, deleted)| replaced != deleted)
    }

    fn add_to_replace(&mut self, step: Step) {
        let old_urn = step.old.as_ref().map(|old| &old.address).filter(|urn| !urn.is_empty()).unwrap_or(&step.urn);
        let parts = self.replaces.entry(old_urn.clone()).or_insert_with(|| {
            self.changes.push(Change::new(step.urn.clone(), Action::Replace));
            Parts { change: self.changes.len() - 1, ..Parts::default() }
        });
        let Some(change) = self.changes.get_mut(parts.change) else { return };
        match step.op {
            Op::Replace => {
                parts.marker = Some(step.progress);
                change.order = change.order.or_else(|| order_from_flags(&step));
                describe(change, step);
            }
            Op::DeleteReplaced | Op::DiscardReplaced => {
                parts.delete = Some(step.progress);
                let is_first = parts.marker.is_none() && parts.create.is_none();
                change.order.get_or_insert(if is_first {
                    ReplaceOrder::DeleteFirst
                } else {
                    ReplaceOrder::CreateFirst
                });
                change.keeps_old_object |= step.op == Op::DiscardReplaced;
                change.old = change.old.take().or(step.old);
            }
            _ => {
                parts.create = Some(step.progress);
                add_create(change, step, parts.marker.is_some(), self.has_flags);
            }
        }
    }
}

fn add_create(change: &mut Change, step: Step, follows_marker: bool, has_flags: bool) {
    change.reason = match step.op {
        Op::ImportReplacement => Some(Reason::Imported),
        Op::ReadReplacement => Some(Reason::NowRead),
        _ => None,
    };
    if !follows_marker {
        change.order.get_or_insert(ReplaceOrder::CreateFirst);
        return describe(change, step);
    }
    if has_flags {
        change.order.get_or_insert(ReplaceOrder::DeleteFirst);
    }
    if change.replace_keys.is_empty() {
        change.dependent_keys = step.keys;
    }
    if step.progress == Progress::Done && step.new.is_some() {
        change.new = step.new;
    }
}

fn order_from_flags(step: &Step) -> Option<ReplaceOrder> {
    let old = step.old.as_ref()?;
    if old.leftover {
        return Some(ReplaceOrder::CreateFirst);
    }
    old.pulumi()?.pending_replacement.then_some(ReplaceOrder::DeleteFirst)
}

fn describe(change: &mut Change, step: Step) {
    change.address = step.urn;
    change.old = step.old.or(change.old.take());
    change.new = step.new.or(change.new.take());
    change.replace_keys = step.keys;
    change.diff_keys = step.diffs;
    change.detailed = step.detailed;
}

impl Parts {
    fn conclude(&self, change: &mut Change, run: &Run, has_flags: bool) {
        let is_complete = run.completeness == Completeness::Complete;
        let steps = [self.marker, self.create, self.delete];
        change.progress = match () {
            () if steps.contains(&Some(Progress::Failed)) => Progress::Failed,
            () if !run.applied => Progress::Planned,
            () if is_complete || [self.create, self.delete] == [Some(Progress::Done); 2] => Progress::Done,
            () => Progress::Started,
        };
        change.delete_ended = self.delete == Some(Progress::Done);
        if self.marker.is_none() && self.create.is_none() && (is_complete || !has_flags && !run.applied) {
            // Deleted ahead of a replace and then never declared; without flags, that looks just like a leftover.
            change.action = if has_flags { Action::Delete } else { Action::DeleteLeftover };
            change.order = None;
        }
        // Events show every step, so nothing was left to delete: an earlier run did that.
        let was_pending = run.detail == Detail::Values
            && is_complete
            && self.delete.is_none()
            && change.order == Some(ReplaceOrder::DeleteFirst);
        if let Some(facts) = change.old.as_deref_mut().and_then(facts) {
            // A replace that creates first does not set the flag, so it is from the state.
            let is_stored = facts.pending_replacement && change.order == Some(ReplaceOrder::CreateFirst);
            facts.pending_replacement = was_pending || is_stored;
        }
    }
}

/// Gives a change the sides that its action promises, and clears the flags that only describe the plan.
fn complete_sides(change: &mut Change) {
    let (has_old, has_new) = match change.action {
        Action::Create | Action::Import => (false, true),
        Action::Read => (change.old.is_some(), true),
        Action::Delete | Action::DeleteLeftover | Action::Forget => (true, false),
        Action::Replace | Action::Update | Action::Keep => (true, true),
    };
    for (side, wanted) in [(&mut change.old, has_old), (&mut change.new, has_new)] {
        *side = wanted
            .then(|| side.take().filter(|side| !side.address.is_empty()).unwrap_or_else(|| bare(&change.address)));
    }
    if let Some(old) = &mut change.old {
        old.leftover = change.action == Action::DeleteLeftover;
        let is_kept = old.role == Role::External || old.pulumi().is_some_and(|facts| facts.retain_on_delete);
        change.keeps_old_object |= change.action.removes() && is_kept;
        if change.action == Action::Replace && old.tainted {
            change.reason.get_or_insert(Reason::Tainted);
        }
    }
}

fn is_unlisted(change: &Change) -> bool {
    matches!(change.action, Action::Keep | Action::Read)
        || Urn::parse(&change.address).is_some_and(|urn| urn.is_default_provider())
}
