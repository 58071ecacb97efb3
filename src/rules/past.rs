//! Once the old object is deleted, advice on keeping it is too late for this stack.

use super::{Finding, Part, Rule};
use crate::analysis::Facts;
use crate::fix::{Fix, FixKind, Risk};
use crate::model::{Change, Progress, Quote, Role, say};
use crate::sort::Sort;

/// Puts what is true now before the ways of avoiding the delete, which still serve the program's other stacks.
pub(super) fn reword(deleted: &[(Quote, &Change)], rule: &Rule, mut finding: Finding) -> Finding {
    let avoids = matches!(rule.part, Part::Accident | Part::Cause | Part::Removal) && rule.id != "pending-replacement";
    let found = finding.resources.first().and_then(|first| deleted.binary_search_by(|(own, _)| own.cmp(first)).ok());
    let Some((resource, change)) = found.filter(|_| avoids && finding.root.is_none()).map(|at| &deleted[at]) else {
        return finding;
    };
    for fix in &mut finding.fixes {
        fix.title = say!("{} (only in stacks where this has not run yet)", &fix.title);
    }
    let now = match change.progress {
        Progress::Done => {
            Fix::new(FixKind::NoneNeeded, Risk::Safe, say!("Leave the code: the old {} is gone", resource))
                .caution("Undoing the change does not bring it back. It makes yet another object.")
        }
        _ => Fix::new(FixKind::RecheckFiles, Risk::Care, say!("Finish the replace: the old {} is gone", resource))
            .caution("Undoing the change does not bring it back.")
            .step(say!("Fix whatever stopped the create, then deploy again.")),
    };
    finding.fixes.insert(0, now);
    finding
}

/// The changes whose old object no longer exists, sorted by the addresses under which a finding can name them.
pub(super) fn deleted<'a>(facts: &Facts<'a>) -> Vec<(Quote, &'a Change)> {
    let is_gone = |change: &&Change| {
        let is_pending = facts.inventory.before(&change.address).is_some_and(|old| old.awaits_replacement());
        change.resource().is_some_and(|own| own.role == Role::Managed && !own.leftover)
            && (change.has_deleted() || is_pending)
    };
    let removals = facts.stack.changes().iter().filter(|change| change.action.removes());
    let mut deleted: Vec<_> = removals.filter(is_gone).map(|change| (change.quote(), change)).collect();
    deleted.order_by(|a, b| a.0.cmp(&b.0));
    deleted
}
