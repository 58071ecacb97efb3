//! Gives each replace its cause, so that rival explanations cannot both be reported.

mod dependents;
mod paths;
mod roots;
mod stated;

use super::upstream::Upstream;
use super::{ChangeDiff, Cosmetic, Feed, Identity, Inventory};
use crate::sealed::model::{Action, Change, FileText, Path};

/// A replace has at most one of the first five, and may have one of the others beside it.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The program changed these paths. `feeds` are further forcing paths, which an upstream replace explains.
    Edited {
        paths: Vec<Path>,
        feeds: Vec<Feed>,
    },
    Unknown {
        paths: Vec<Path>,
        sources: Vec<FileText>,
    },
    CloudFilled {
        paths: Vec<Path>,
    },
    Cosmetic {
        paths: Vec<Path>,
        kind: Cosmetic,
    },
    /// Only because of other changes. `roots` are the first causes, and never empty.
    Cascade {
        feeds: Vec<Feed>,
        roots: Vec<usize>,
        deleted_first: bool,
    },
    /// `provider` is the change of the provider itself, when that is replaced or renamed.
    Provider {
        provider: Option<usize>,
    },
    Requested(ReplaceRequest),
    Import,
    /// An earlier run deleted it and did not create it again.
    Pending,
    Unexplained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReplaceRequest {
    Flag,
    Taint,
    /// Pulumi gives `id` as the reason for both, and this form does not show the taint.
    FlagOrTaint,
    Trigger,
    /// `replaceWith` or `deletedWith`, when the files do not show the other resource.
    Companion,
    FailedInitialization,
}

/// One list per change. Also marks, in `diffs`, the forcing paths that the engine did not name.
pub(super) fn explain<'a>(
    inventory: &Inventory<'a>,
    identity: &Identity<'a>,
    diffs: &mut [ChangeDiff<'a>],
) -> Vec<Vec<Cause>> {
    let changes = inventory.stack.changes();
    let explainer = Explainer {
        inventory,
        identity,
        upstream: Upstream::new(inventory, identity, diffs),
        deleted_first: dependents::deleted_first_by_themselves(changes),
    };
    let mut causes: Vec<_> = diffs.iter().enumerate().map(|(index, diff)| explainer.causes(index, diff)).collect();
    for (index, change) in changes.iter().enumerate() {
        if let [Cause::Cascade { feeds, .. }] = causes[index].as_slice() {
            mark_fed_paths(change, feeds, &mut diffs[index]);
        }
    }
    roots::fill_in(&mut causes);
    causes
}

/// Where the engine names no forcing path, those that carry the cascade are the ones.
fn mark_fed_paths<'a>(change: &'a Change, feeds: &[Feed], diff: &mut ChangeDiff<'a>) {
    let Some((old, new)) = change.sides() else { return };
    if diff.forcing().next().is_some() {
        return;
    }
    for path in feeds.iter().filter_map(|feed| feed.path.as_ref()) {
        diff.force(old, new, path);
    }
}

struct Explainer<'a, 'b> {
    inventory: &'b Inventory<'a>,
    identity: &'b Identity<'a>,
    upstream: Upstream<'a, 'b>,
    /// The delete-first replaces that have a reason of their own, in order.
    deleted_first: Vec<usize>,
}

impl<'a> Explainer<'a, '_> {
    fn causes(&self, index: usize, diff: &ChangeDiff<'a>) -> Vec<Cause> {
        let change = self.inventory.change_at(index);
        if change.action != Action::Replace || self.identity.explains_shift(index) {
            return Vec::new();
        }
        let Some((old, new)) = change.sides() else { return vec![Cause::Unexplained] };
        if let Some(stated) = self.stated_cause(change, old, new) {
            return match self.cause_of_paths(index, old, new, diff) {
                Some(of_paths) => vec![stated, of_paths],
                None => vec![stated],
            };
        }
        // Deleted beforehand: whatever else changed, its own diff played no part.
        let feeds = self.deleted_along_with(change, diff);
        if !feeds.is_empty() {
            return vec![Cause::Cascade { feeds, roots: Vec::new(), deleted_first: true }];
        }
        vec![self.cause_of_paths(index, old, new, diff).unwrap_or(Cause::Unexplained)]
    }

    /// The change at `address`, when it is a replace.
    fn replace_of(&self, address: &str) -> Option<usize> {
        self.inventory.change_index(address).filter(|&index| self.inventory.change_at(index).action == Action::Replace)
    }
}

fn cascade(feeds: Vec<Feed>) -> Option<Cause> {
    if feeds.is_empty() {
        return None;
    }
    Some(Cause::Cascade { feeds, roots: Vec::new(), deleted_first: false })
}
