//! Takes the parts of a diagnosis into the form that people see.

use super::snippet::Dialect;
use super::snippet::series::{self, Room};
use super::{Briefing, Presenter, values};
use crate::diagnosis::{Convert, Limits, QuoteKind, Sides};
use crate::report::rich::Rich;
use crate::report::view::{Masked, ResourceLabel, SpelledStep};
use crate::sealed::{Fix, Quote, Quoted, RowValues, Sentence};

/// A card shows the merged fixes of its findings, and not each one's own.
const FOR_PEOPLE: Limits = Limits { resources: 12, items: 40, rows: 40, fixes: 0 };

pub(super) struct Masking<'a> {
    dialect: Dialect<'a>,
    room: Room,
}

impl<'a> Presenter<'a> {
    pub(super) fn masking(self) -> Masking<'a> {
        Masking { dialect: self.dialect, room: self.room }
    }
}

impl<'a> Briefing<'a> {
    /// For what belongs to no unit, and so has no step to spell.
    pub(super) fn masking(self) -> Masking<'a> {
        let (engine, engine_is_unknown, engine_is_legacy, language, shell, export, namesakes) = Default::default();
        Masking {
            dialect: Dialect {
                wording: self.wording(),
                engine,
                engine_is_unknown,
                engine_is_legacy,
                language,
                shell,
                export,
                namesakes,
            },
            room: self.room(),
        }
    }
}

impl Convert<Quoted, Masked> for Masking<'_> {
    fn text(&mut self, text: &Sentence) -> Rich {
        self.dialect.wording.rich(text)
    }

    fn resource(&mut self, resource: &Quote) -> ResourceLabel {
        self.dialect.wording.resource(resource)
    }

    fn quote(&mut self, _: QuoteKind, quote: &Quote) -> String {
        self.dialect.wording.brief(quote)
    }

    fn values(&mut self, values: &RowValues) -> Sides<Rich> {
        values::compared(self.dialect.wording, &values.get())
    }

    fn steps(&mut self, fix: &Fix) -> Vec<SpelledStep> {
        series::spell(&fix.steps, self.room, self.dialect)
    }

    fn limits(&self) -> Limits {
        FOR_PEOPLE
    }
}
