//! Where one run of a log ends and the next begins. The engine marks neither, but a run only moves forward.

use super::ledger::{Ledger, Stage};
use super::totals::Totals;
use crate::sealed::model::{Action, Change, Progress};

/// What a line shows of the run that printed it.
#[derive(Clone, Copy)]
pub(super) enum RunSign<'a> {
    /// An object is refreshed. `None` where one address can be refreshed twice.
    Refresh(Option<&'a str>),
    /// A data source is read, which happens in a plan and in an apply.
    Read(&'a str),
    /// What comes before the list of changes.
    Opening,
    /// A planned change. `None` where one address can have several.
    Change(Option<&'a str>),
    PlanTotals(Totals),
    Step(&'a str, Progress),
    ApplyTotals(Totals),
}

impl<'a> RunSign<'a> {
    pub(super) fn of_change(change: &'a Change) -> Self {
        if change.action == Action::DeleteLeftover { Self::Change(None) } else { Self::Change(Some(&change.address)) }
    }

    /// Whether the line cannot belong to the run in `ledger`.
    pub(super) fn begins_run_after(self, ledger: &Ledger) -> bool {
        let stage = ledger.stage;
        let has_errors = !ledger.failures.is_empty();
        if stage == Stage::Idle {
            // An error of a resource comes after its plan, so one that stands before it was pasted there.
            let is_pasted = ledger.failures.iter().any(|failure| failure.resource.is_some());
            return has_errors && !is_pasted && matches!(self, Self::Refresh(_) | Self::Read(_) | Self::Opening);
        }
        let is_over = has_errors || stage == Stage::Applied;
        match self {
            Self::Refresh(address) => {
                is_over || stage > Stage::Refreshing || address.is_some_and(|address| ledger.refreshes(address) > 0)
            }
            Self::Read(address) => is_over || (stage == Stage::Planned && !ledger.lists(address)),
            Self::Opening => is_over || stage > Stage::Listing || ledger.has_changes(),
            Self::Change(address) => {
                let has_failed_early = has_errors && stage == Stage::Refreshing;
                stage > Stage::Listing || has_failed_early || address.is_some_and(|address| ledger.lists_live(address))
            }
            // Tools that post a plan repeat its summary.
            Self::PlanTotals(totals) if stage == Stage::Planned => ledger.totals != Some(totals),
            Self::PlanTotals(_) => stage > Stage::Planned || (has_errors && stage == Stage::Refreshing),
            Self::Step(address, progress) => {
                let is_of_another_plan =
                    stage == Stage::Planned && ledger.has_agreeing_totals() && !ledger.lists(address);
                stage == Stage::Applied || is_of_another_plan || (has_errors && progress == Progress::Started)
            }
            Self::ApplyTotals(totals) if stage == Stage::Applied => ledger.totals != Some(totals),
            Self::ApplyTotals(_) => has_errors,
        }
    }
}
