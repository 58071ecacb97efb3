//! Says what the join made of each file.

use itertools::Itertools;

use super::part::JoinPart;
use crate::diagnosis::UnitKey;
use crate::sealed::model::{FileReport, Gap, Sentence, say};

/// A file of many runs could have a note for each.
const MAX_NOTES: usize = 2;

/// What became of the parts of one file.
#[derive(Clone, Default)]
pub(super) struct FileUse {
    units: Vec<UnitKey>,
    is_present: bool,
    is_used: bool,
    notes: Vec<Sentence>,
    /// How its last used part was used.
    how: Option<Sentence>,
    /// Why its last unused part was not.
    why_not: Option<Sentence>,
}

impl FileUse {
    pub(super) fn add_earlier(&mut self, unit: UnitKey) {
        self.units.push(unit);
    }

    pub(super) fn add_present(&mut self, unit: UnitKey, part: JoinPart) {
        self.units.push(unit);
        self.is_present = true;
        self.is_used |= part.used;
        if !part.used {
            self.why_not = part.remark.or(self.why_not.take());
            return;
        }
        self.how = part.remark.or(self.how.take());
        if let Some(note) = part.reading.note
            && self.notes.len() < MAX_NOTES
        {
            self.notes.push(note);
        }
    }

    pub(super) fn add_to(self, report: &mut FileReport) {
        if self.units.is_empty() {
            return;
        }
        report.unit = self.units.into_iter().all_equal_value().ok();
        if !self.is_present {
            report.before = true;
        } else if !self.is_used {
            report.problem =
                Some(Gap::new(self.why_not.unwrap_or_else(|| say!("It adds nothing to the other files."))));
        } else {
            let mut sentences = self.notes;
            if let Some(remark) = self.how.or(self.why_not) {
                sentences.push(remark);
            }
            report.note = sentences.into_iter().unique().reduce(Sentence::then);
        }
    }
}
