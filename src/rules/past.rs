//! Once the old object is deleted, advice on keeping it is too late for this stack.

use foldhash::HashMap;

use super::{Finding, Rule};
use crate::analysis::Facts;
use crate::fix::{Fix, FixKind, Risk};
use crate::model::{Change, Progress, Quote, Role, say};

/// Puts what is true now before the ways of avoiding the delete, which still serve the program's other stacks.
pub(super) fn reword(deleted: &HashMap<Quote, &Change>, rule: &Rule, mut finding: Finding) -> Finding {
    let avoids = rule.role.is_cause() && rule.id != "pending-replacement" && finding.root.is_none();
    let found = finding.resources.first().filter(|_| avoids).and_then(|first| deleted.get_key_value(first));
    let Some((resource, change)) = found else { return finding };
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

/// The changes whose old object no longer exists, by the addresses under which a finding can name them.
pub(super) fn deleted<'a>(facts: &Facts<'a>) -> HashMap<Quote, &'a Change> {
    let is_gone = |change: &&Change| {
        let is_pending = facts.inventory.before(&change.address).is_some_and(|old| old.awaits_replacement());
        change.resource().is_some_and(|own| own.role == Role::Managed && !own.leftover)
            && (change.has_deleted() || is_pending)
    };
    let removals = facts.stack.changes().iter().filter(|change| change.action.removes());
    removals.filter(is_gone).map(|change| (change.quote(), change)).collect()
}
