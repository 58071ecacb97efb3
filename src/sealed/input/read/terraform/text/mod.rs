//! What `plan` and `apply` print for people: the planned changes, the steps of the apply, and errors.

mod body;
mod errors;
mod header;
mod progress;
mod resource;

use super::gaps;
use super::ledger::{Ledger, TARGETING_WARNING};
use crate::sealed::input::reading::Reading;
use crate::sealed::model::{Completeness, Detail, Engine, FileText, Refresh, parse_version};
use header::ResourceHeader;
use progress::{ProgressLine, parse_totals};

/// `text` has no colours or timestamps. `None` when nothing in it is plainly from Terraform or OpenTofu.
pub(super) fn read(text: &FileText) -> Option<Reading> {
    let mut ledger = Ledger::default();
    let mut drifts = Vec::new();
    let mut engine = Engine::Terraform;
    let mut running_cli = None;
    let mut has_telling_line = false;
    let mut is_refresh_only = false;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let trimmed = line.trim();
        if let Some(header) = ResourceHeader::parse(text, trimmed) {
            match header {
                ResourceHeader::Planned(change) => ledger.announce(resource::read_change(change, text, &mut lines)),
                ResourceHeader::Drifted(drift) => drifts.push(resource::read_drift(*drift, text, &mut lines)),
            }
        } else if let Some(progress_line) = ProgressLine::parse(trimmed) {
            has_telling_line = true;
            if let ProgressLine::Step { address, action, progress } = progress_line {
                ledger.step(&text.share(address), action, progress);
            }
        } else if let Some(error) = errors::read(line, &mut lines) {
            has_telling_line |= error.is_from_engine;
            ledger.failures.push(error.failure);
        } else if let Some(totals) = parse_totals(trimmed) {
            ledger.totals = Some(totals);
            ledger.applied |= trimmed.contains(" complete! ");
        } else if let Some((named, rest)) = split_engine(trimmed) {
            engine = named;
            running_cli = running_cli.or(rest.strip_prefix('v').and_then(parse_version));
        }
        ledger.targeted |= trimmed.ends_with(TARGETING_WARNING);
        is_refresh_only |= trimmed.starts_with("This is a refresh-only plan");
    }
    if !has_telling_line && !ledger.shows_run() && drifts.is_empty() {
        return None;
    }
    let mut reading = ledger.into_reading(Detail::Text, gaps::text());
    if !drifts.is_empty() {
        // An ordinary plan prints only the drift that may have caused one of its changes.
        let completeness = if is_refresh_only { Completeness::Complete } else { Completeness::Partial };
        reading.refresh = Some(Refresh { drifts, completeness, detail: Detail::Text, ..Refresh::default() });
    }
    Some(Reading { engine: Some(engine), running_cli, ..reading })
}

/// A line such as "OpenTofu will perform the following actions:" or "Terraform v1.9.0".
fn split_engine(line: &str) -> Option<(Engine, &str)> {
    match line.split_once(' ')? {
        ("Terraform", rest) => Some((Engine::Terraform, rest)),
        ("OpenTofu", rest) => Some((Engine::OpenTofu, rest)),
        _ => None,
    }
}
