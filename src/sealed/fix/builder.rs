//! Builds a fix.

use super::{Quoted, Step};
use crate::diagnosis::{self, FixKind, Risk};
use crate::sealed::model::Sentence;

pub(crate) type Fix = diagnosis::Fix<Quoted>;

impl Fix {
    pub(crate) fn new(kind: FixKind, risk: Risk, title: impl Into<Sentence>) -> Self {
        let (caution, steps, expect, undo) = Default::default();
        Self { kind, title: title.into(), risk, caution, steps, expect, undo, more_steps: 0 }
    }

    pub(crate) fn title(mut self, title: impl Into<Sentence>) -> Self {
        self.title = title.into();
        self
    }

    /// Two steps that are one edit become one step.
    pub(crate) fn step(mut self, step: impl Into<Step>) -> Self {
        let separate = match self.steps.last_mut() {
            Some(last) => last.absorb(step.into()),
            None => Some(step.into()),
        };
        if let Some(step) = separate {
            self.steps.push(step);
        }
        self
    }

    pub(crate) fn steps(self, steps: impl IntoIterator<Item = impl Into<Step>>) -> Self {
        steps.into_iter().fold(self, Self::step)
    }

    /// Adds to the caution.
    pub(crate) fn caution(mut self, caution: impl Into<Sentence>) -> Self {
        self.caution = std::mem::take(&mut self.caution).then(caution);
        self
    }

    pub(crate) fn expect(mut self, expect: impl Into<Sentence>) -> Self {
        self.expect = expect.into();
        self
    }

    pub(crate) fn undo(mut self, undo: impl Into<Sentence>) -> Self {
        self.undo = undo.into();
        self
    }
}
