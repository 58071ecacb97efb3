//! What `plan` and `apply` print for people: the planned changes, the steps of the apply, and errors.

mod body;
mod errors;
mod header;

pub(super) use errors::failure;

use std::iter::Peekable;

use super::ledger::{Ledger, TARGETING_WARNING, Totals};
use super::{Reading, gaps};
use crate::model::terraform::split_address;
use crate::model::{Action, Completeness, Detail, Drift, Engine, FileText, Progress, Refresh, parse_version};

type Lines<'a> = Peekable<std::str::Lines<'a>>;

/// `text` has no colours or timestamps. `None` when nothing in it is plainly from Terraform or OpenTofu.
pub(super) fn read(text: &FileText) -> Option<Reading> {
    let mut reading = Reading::default();
    let mut ledger = Ledger::default();
    let mut drifts: Vec<Drift> = Vec::new();
    let mut failures = Vec::new();
    let mut recognised = false;
    let mut refresh_only = false;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let trimmed = line.trim();
        if let Some(header) = header::Header::parse(text, trimmed) {
            header.read(text, &mut lines, &mut ledger, &mut drifts);
        } else if let Some((address, step)) = step_of(trimmed) {
            recognised = true;
            step.into_iter().for_each(|(step, progress)| ledger.step(&text.share(address), step, progress));
        } else if let Some((failure, is_theirs)) = errors::read(line, &mut lines) {
            recognised |= is_theirs;
            failures.push(failure);
        } else if let Some(totals) = totals_of(trimmed) {
            ledger.totals = Some(totals);
            ledger.applied |= trimmed.contains(" complete! ");
        } else if let Some((engine, rest)) = speaker(trimmed) {
            reading.engine = Some(engine);
            reading.running_cli = reading.running_cli.or(rest.strip_prefix('v').and_then(parse_version));
        }
        ledger.targeted |= trimmed.ends_with(TARGETING_WARNING);
        refresh_only |= trimmed.starts_with("This is a refresh-only plan");
    }
    if !recognised && ledger.is_empty() && drifts.is_empty() {
        return None;
    }
    ledger.failures = failures;
    reading.engine.get_or_insert(Engine::Terraform);
    reading.gaps.extend(ledger.targeted.then(gaps::targeted));
    (reading.run, reading.failures) = ledger.finish(Detail::Text);
    if !drifts.is_empty() {
        // An ordinary plan prints only the drift that may have caused one of its changes.
        let completeness = if refresh_only { Completeness::Complete } else { Completeness::Partial };
        reading.refresh = Some(Refresh { drifts, completeness, detail: Detail::Text, ..Refresh::default() });
    }
    reading.gaps.extend(reading.run.as_ref().filter(|run| !run.changes.is_empty()).map(|_| gaps::text()));
    Some(reading)
}

/// A line such as "OpenTofu will perform the following actions:" or "Terraform v1.9.0".
fn speaker(line: &str) -> Option<(Engine, &str)> {
    let terraform = line.strip_prefix("Terraform ").map(|rest| (Engine::Terraform, rest));
    terraform.or(line.strip_prefix("OpenTofu ").map(|rest| (Engine::OpenTofu, rest)))
}

/// The address on a progress line, and the step unless the line only reads or waits.
fn step_of(line: &str) -> Option<(&str, Option<(Action, Progress)>)> {
    let (address, rest) = split_address(line)?;
    let (deposed, rest) = header::strip_deposed(rest);
    let delete = if deposed { Action::DeleteLeftover } else { Action::Delete };
    let steps = [
        ("Creating...", Some((Action::Create, Progress::Started))),
        ("Creation complete", Some((Action::Create, Progress::Done))),
        ("Modifying...", Some((Action::Update, Progress::Started))),
        ("Modifications complete", Some((Action::Update, Progress::Done))),
        ("Destroying...", Some((delete, Progress::Started))),
        ("Destruction complete", Some((delete, Progress::Done))),
        ("Refreshing state...", None),
        ("Reading...", None),
        ("Still ", None),
    ];
    let rest = rest.strip_prefix(": ")?;
    steps.into_iter().find(|(words, _)| rest.starts_with(words)).map(|(_, step)| (address, step))
}

/// "Plan: 1 to add, 0 to change, 1 to destroy." and its like after an apply.
fn totals_of(line: &str) -> Option<Totals> {
    let nothing = [
        "No changes. Your infrastructure matches",
        "No changes. Infrastructure is up",
        "No changes. No objects need",
        "You can apply this plan to save these new output values",
    ];
    if nothing.iter().any(|words| line.starts_with(words)) {
        return Some([0; 3]);
    }
    let openings = ["Plan: ", "Apply complete! Resources: ", "Destroy complete! Resources: "];
    let counts = openings.iter().find_map(|opening| line.strip_prefix(opening))?;
    let count = |verb| counts.split(", ").find(|part| part.contains(verb))?.split(' ').next()?.parse().ok();
    Some([count("add").unwrap_or(0), count("change").unwrap_or(0), count("destroy")?])
}
