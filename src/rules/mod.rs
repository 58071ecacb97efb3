//! Facts to findings. Rules never see or silence each other.

mod cli_downgrade;
mod finding;
mod known_bug;
mod provider_downgrade;
mod provider_major_upgrade;
mod rejected_types;
mod state_upgrade_failed;
mod type_not_in_provider;
mod version_advice;
mod wrong_provider;

pub(crate) use crate::analysis::RowRole;
pub(crate) use finding::{Confidence, DiffRow, Evidence, Finding, Link, Outcome, Severity};

use crate::analysis::Facts;
use crate::model::{Detail, say};

/// A rule's part in a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// Explains a replace or delete that the user is unlikely to want, so the card leads with avoiding it.
    Accident,
    /// Explains one that may be intended, so the card can lead with making it succeed, if nothing is lost by that.
    Cause,
    /// Knows a deeper reason for what another finding reports, so its fix leads.
    Insight,
    /// Joins the card of its first resource, or else has its own.
    Other,
}

pub(crate) struct Rule {
    pub(crate) id: &'static str,
    pub(crate) part: Part,
    pub(crate) page: &'static str,
    check: fn(&Facts<'_>) -> Vec<Finding>,
}

/// `<module>.rs` has `pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding>`, and `<module>.md` is the rule's page.
macro_rules! rule {
    ($id:literal, $module:ident, $part:ident) => {
        Rule {
            id: $id,
            part: Part::$part,
            page: include_str!(concat!(stringify!($module), ".md")),
            check: $module::check,
        }
    };
}

/// Among findings that are equally bad, the earlier rule comes first.
pub(crate) const RULES: &[Rule] = &[
    // One object, seen as a delete plus a create.

    // Why a replace.

    // Will fail or destroy.

    // Types and versions.
    rule!("type-not-in-provider", type_not_in_provider, Other),
    rule!("wrong-provider", wrong_provider, Other),
    rule!("state-upgrade-failed", state_upgrade_failed, Other),
    rule!("known-bug", known_bug, Insight),
    rule!("provider-downgrade", provider_downgrade, Other),
    rule!("provider-major-upgrade", provider_major_upgrade, Other),
    rule!("cli-downgrade", cli_downgrade, Other),
    // State.

    // Drift.
];

pub(crate) fn find(id: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.id == id)
}

pub(crate) fn check_all(facts: &Facts<'_>) -> Vec<Finding> {
    let stack = facts.stack;
    let details = stack.run.iter().map(|run| run.detail).chain(stack.refresh.iter().map(|refresh| refresh.detail));
    let from_text = details.into_iter().any(|detail| detail == Detail::Text);
    let findings =
        RULES.iter().flat_map(|rule| (rule.check)(facts).into_iter().map(|found| Finding { rule: rule.id, ..found }));
    findings
        .map(|finding| match finding.confidence {
            Confidence::Certain if from_text => {
                let reason = say!("{}, but it was read from text meant for people", &finding.confidence_reason);
                finding.confidence(Confidence::Likely, reason)
            }
            _ => finding,
        })
        .collect()
}
