//! The lines that say how far a run has got, and the summary that ends it.

use super::header::after_deposed;
use crate::sealed::input::read::terraform::totals::Totals;
use crate::sealed::model::terraform::{Address, split_address};
use crate::sealed::model::{Action, Progress};

const STEPS: [(&str, Action, Progress); 7] = [
    ("Creating...", Action::Create, Progress::Started),
    ("Creation complete", Action::Create, Progress::Done),
    ("Modifying...", Action::Update, Progress::Started),
    ("Modifications complete", Action::Update, Progress::Done),
    ("Destroying...", Action::Delete, Progress::Started),
    ("Destruction complete", Action::Delete, Progress::Done),
    ("Import complete", Action::Import, Progress::Done),
];

const SUMMARIES_OF_NOTHING: [&str; 3] =
    ["No changes. Your infrastructure matches", "No changes. Infrastructure is up", "No changes. No objects need"];

/// Such as `aws_vpc.main: Creating...`.
pub(super) enum ProgressLine<'a> {
    Refresh { address: &'a str, id: Option<&'a str>, is_deposed: bool },
    Read { address: &'a str },
    Step { address: &'a str, action: Action, progress: Progress },
    Wait,
}

impl<'a> ProgressLine<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (address, rest) = split_address(line)?;
        let deposed = after_deposed(rest);
        let status = deposed.unwrap_or(rest).strip_prefix(": ")?;
        if status.starts_with("Still ") || status.starts_with("Read complete after ") {
            return Some(Self::Wait);
        }
        let refreshed = status.strip_prefix("Refreshing state...");
        // Older releases also say of a data source that they refresh it.
        let is_data = Address::parse(address).is_some_and(|parsed| parsed.mode.starts_with("data"));
        if status.starts_with("Reading...") || (refreshed.is_some() && is_data) {
            return Some(Self::Read { address });
        }
        if let Some(rest) = refreshed {
            let id = rest.strip_prefix(" [id=").and_then(|id| id.strip_suffix(']'));
            return Some(Self::Refresh { address, id, is_deposed: deposed.is_some() });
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
        let phrase = counts.split([',', ':', '.']).find(|phrase| phrase.contains(verb))?;
        phrase.split_whitespace().next()?.parse().ok()
    };
    let [add, change, import, forget, invoke] =
        ["add", "change", "import", "forg", "invoke"].map(|verb| count(verb).unwrap_or(0));
    Some(Totals { add, change, destroy: count("destroy")?, import, forget, invoke })
}
