//! The lines that say how far a run has got, and the summary that ends it.

use super::header::after_deposed;
use crate::sealed::input::read::terraform::ledger::Totals;
use crate::sealed::model::terraform::split_address;
use crate::sealed::model::{Action, Progress};

const STEPS: [(&str, Action, Progress); 6] = [
    ("Creating...", Action::Create, Progress::Started),
    ("Creation complete", Action::Create, Progress::Done),
    ("Modifying...", Action::Update, Progress::Started),
    ("Modifications complete", Action::Update, Progress::Done),
    ("Destroying...", Action::Delete, Progress::Started),
    ("Destruction complete", Action::Delete, Progress::Done),
];

const READS_AND_WAITS: [&str; 3] = ["Refreshing state...", "Reading...", "Still "];

const SUMMARIES_OF_NOTHING: [&str; 4] = [
    "No changes. Your infrastructure matches",
    "No changes. Infrastructure is up",
    "No changes. No objects need",
    "You can apply this plan to save these new output values",
];

/// Such as `aws_vpc.main: Creating...`.
pub(super) enum ProgressLine<'a> {
    Step { address: &'a str, action: Action, progress: Progress },
    ReadOrWait,
}

impl<'a> ProgressLine<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (address, rest) = split_address(line)?;
        let deposed = after_deposed(rest);
        let status = deposed.unwrap_or(rest).strip_prefix(": ")?;
        if READS_AND_WAITS.iter().any(|words| status.starts_with(words)) {
            return Some(Self::ReadOrWait);
        }
        let (_, action, progress) = STEPS.into_iter().find(|(words, ..)| status.starts_with(words))?;
        let action = if action == Action::Delete && deposed.is_some() { Action::DeleteLeftover } else { action };
        Some(Self::Step { address, action, progress })
    }
}

/// "Plan: 1 to add, 0 to change, 1 to destroy." and its like after an apply.
pub(super) fn parse_totals(line: &str) -> Option<Totals> {
    if SUMMARIES_OF_NOTHING.iter().any(|words| line.starts_with(words)) {
        return Some(Totals::default());
    }
    let openings = ["Plan: ", "Apply complete! Resources: ", "Destroy complete! Resources: "];
    let counts = openings.iter().find_map(|opening| line.strip_prefix(opening))?;
    let count = |verb| {
        let phrase = counts.split(", ").find(|phrase| phrase.contains(verb))?;
        phrase.split(' ').next()?.parse().ok()
    };
    Some(Totals { add: count("add").unwrap_or(0), change: count("change").unwrap_or(0), destroy: count("destroy")? })
}
