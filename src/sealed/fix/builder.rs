//! Builds a fix.

use super::{Command, Quoted, Step};
use crate::diagnosis::{self, Circumstance, FixKind, Risk};
use crate::sealed::model::Sentence;

pub(crate) type Fix = diagnosis::Fix<Quoted>;

const FEW_STEPS: usize = 8;

impl Fix {
    pub(crate) fn new(kind: FixKind, risk: Risk, title: impl Into<Sentence>) -> Self {
        let (caution, steps, expect, undo) = Default::default();
        Self {
            kind,
            title: title.into(),
            is_branch: false,
            suits: None,
            is_rest: false,
            risk,
            caution,
            steps,
            expect,
            undo,
        }
    }

    pub(crate) fn title(mut self, title: impl Into<Sentence>) -> Self {
        self.title = title.into();
        self
    }

    /// Makes it the fix for one of several causes that fit the files. Its title must give the condition.
    pub(crate) fn branch(mut self) -> Self {
        self.is_branch = true;
        self
    }

    /// A branch that goes first when the words around a paste tell of this.
    pub(crate) fn branch_for(mut self, circumstance: Circumstance) -> Self {
        self.suits = Some(circumstance);
        self.branch()
    }

    /// Two steps that are one edit become one step.
    pub(crate) fn step(mut self, step: impl Into<Step>) -> Self {
        let separate = match self.steps.last_mut() {
            Some(last) => last.absorb(step.into()),
            None => Some(step.into()),
        };
        if let Some(step) = separate {
            // A step is large, and a list would at once take room for four.
            if self.steps.len() < FEW_STEPS {
                self.steps.reserve_exact(1);
            }
            self.steps.push(step);
        }
        self
    }

    pub(crate) fn steps(self, steps: impl IntoIterator<Item = impl Into<Step>>) -> Self {
        steps.into_iter().fold(self, Self::step)
    }

    /// For reading without the plan: what to expect comes between a preview and the first deploy.
    pub(crate) fn checked_before_deploy(mut self) -> Self {
        let Some(deploy) = self.steps.iter().position(|step| *step == Step::Run(Command::Update)) else { return self };
        let mut check = Vec::new();
        if !self.steps[..deploy].ends_with(&[Command::Preview.into()]) {
            check.push(Command::Preview.into());
        }
        let expect = std::mem::take(&mut self.expect).then("Stop at a replace or a delete that you did not intend.");
        check.push(Step::Manual(expect));
        self.steps.splice(deploy..deploy, check);
        self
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
