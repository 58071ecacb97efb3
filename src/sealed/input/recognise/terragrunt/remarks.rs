//! What Terragrunt says of the whole run: the list of units, the errors at the end, and the summary.

use super::line::split_unit;
use crate::sealed::input::recognise::section::{Expected, UnitTally};

const SUMMARY_TITLE: &str = "Run Summary ";

/// Something said about one unit.
pub(super) struct UnitRemark {
    /// Empty when it names none.
    pub(super) path: String,
    pub(super) expected: Expected,
    pub(super) complaint: String,
}

/// What the next lines belong to.
#[derive(Clone, Copy, Default, PartialEq)]
enum OpenBlock {
    #[default]
    None,
    Errors,
    /// The last remark, which is an item of the list of errors.
    Error,
    Summary(SummaryGroup),
}

#[derive(Clone, Copy, PartialEq)]
enum SummaryGroup {
    Succeeded,
    Failed,
    ExitedEarly,
    Other,
}

#[derive(Default)]
pub(super) struct RunRemarks {
    pub(super) units: Vec<UnitRemark>,
    /// The most that any one summary counts, since several are mostly of the same units.
    pub(super) tally: UnitTally,
    summary: UnitTally,
    open: OpenBlock,
}

impl RunRemarks {
    /// A new message ends whatever list came before it.
    pub(super) fn interrupt(&mut self) {
        self.open = OpenBlock::None;
    }

    /// `false` when the line is none of these remarks.
    pub(super) fn take(&mut self, line: &str) -> bool {
        if is_summary_title(line) {
            self.summary = UnitTally::default();
            self.open = OpenBlock::Summary(SummaryGroup::Other);
        } else if let Some(path) = listed_unit(line) {
            self.add(path, Expected::Run, "");
        } else if !self.continue_block(line) {
            self.interrupt();
            return false;
        }
        true
    }

    /// The first line of an error that names no unit.
    pub(super) fn take_error(&mut self, line: &str) {
        if line.trim_end().ends_with(" occurred:") {
            self.open = OpenBlock::Errors;
        } else if !line.starts_with("Unable to determine underlying exit code") {
            self.add_error(line);
        }
    }

    fn continue_block(&mut self, line: &str) -> bool {
        let is_inside = line.trim().is_empty() || line.starts_with([' ', '\t']);
        let item = line.trim_start_matches('\t').strip_prefix("* ");
        match (self.open, item) {
            (OpenBlock::Errors | OpenBlock::Error, Some(item)) => self.add_error(item),
            (OpenBlock::Error, None) if is_inside => {
                if let Some(remark) = self.units.last_mut() {
                    remark.complaint.extend(["\n", line]);
                }
            }
            (OpenBlock::Errors, None) if is_inside => {}
            (OpenBlock::Summary(group), _) if line.starts_with(' ') => self.add_summary_row(group, line.trim()),
            _ => return false,
        }
        true
    }

    fn add(&mut self, path: &str, expected: Expected, complaint: &str) {
        self.units.push(UnitRemark { path: path.to_owned(), expected, complaint: complaint.to_owned() });
    }

    fn add_error(&mut self, error: &str) {
        self.open = OpenBlock::Errors;
        if let Some((path, _)) = error.strip_prefix("Unit '").and_then(|rest| rest.split_once("' did not run")) {
            self.add(path, Expected::StoppedRun, "");
            return;
        }
        let command = error.strip_prefix("Failed to execute \"").and_then(|rest| rest.rsplit_once("\" in "));
        let path = command.map(|(_, path)| path).or(split_unit(error).map(|(path, _)| path));
        self.add(path.unwrap_or_default(), Expected::Anything, error);
        self.open = OpenBlock::Error;
    }

    /// `Failed  2`, `Failed (2)`, or below the latter `prod/eu ..... 1s`.
    fn add_summary_row(&mut self, group: SummaryGroup, row: &str) {
        if let Some((group, units)) = summary_count(row) {
            self.open = OpenBlock::Summary(group);
            self.count(group, units);
            return;
        }
        let path = row.split(' ').next().unwrap_or_default();
        match group {
            SummaryGroup::Succeeded => self.add(path, Expected::Run, ""),
            SummaryGroup::Failed | SummaryGroup::ExitedEarly => self.add(path, Expected::StoppedRun, ""),
            SummaryGroup::Other => {}
        }
    }

    fn count(&mut self, group: SummaryGroup, units: usize) {
        if group != SummaryGroup::Other {
            self.summary.all = self.summary.all.saturating_add(units);
        }
        if matches!(group, SummaryGroup::Failed | SummaryGroup::ExitedEarly) {
            self.summary.stopped = self.summary.stopped.saturating_add(units);
        }
        self.tally.all = self.tally.all.max(self.summary.all);
        self.tally.stopped = self.tally.stopped.max(self.summary.stopped);
    }
}

pub(super) fn is_summary_title(line: &str) -> bool {
    let title = line.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    title.starts_with(SUMMARY_TITLE) && title.contains(" unit")
}

/// `- Unit prod/eu`, or in older releases `- Module /live/prod/eu`.
pub(super) fn listed_unit(line: &str) -> Option<&str> {
    let path = line.strip_prefix("- Unit ").or(line.strip_prefix("- Module "))?.trim_end();
    if path.contains(' ') { None } else { Some(path) }
}

fn summary_count(row: &str) -> Option<(SummaryGroup, usize)> {
    let (name, number) = row.rsplit_once(' ')?;
    let group = match name.trim_end() {
        "Succeeded" => SummaryGroup::Succeeded,
        "Failed" => SummaryGroup::Failed,
        "Early Exits" => SummaryGroup::ExitedEarly,
        _ => SummaryGroup::Other,
    };
    Some((group, number.trim_matches(['(', ')']).parse().ok()?))
}
