//! One line of the plan: a part of a fix, or several that have been folded together.

use crate::fix::{Command, Fix, FixKind, Risk, Step};
use crate::model::{Sentence, count, say};

/// How many folded fixes an entry speaks for. The findings still show each one in full.
const MAX_SPOKEN: usize = 3;

pub(super) struct Entry {
    pub(super) kind: FixKind,
    pub(super) risk: Risk,
    pub(super) steps: Vec<Step>,
    titles: Distinct,
    cautions: Distinct,
    expectations: Distinct,
    ways_back: Distinct,
}

impl Entry {
    pub(super) fn new(fix: &Fix, steps: Vec<Step>) -> Self {
        Self {
            kind: fix.kind,
            risk: fix.risk,
            steps,
            titles: Distinct::of(&fix.title),
            cautions: Distinct::of(&fix.caution),
            expectations: Distinct::of(&fix.expect),
            ways_back: Distinct::of(&fix.undo),
        }
    }

    pub(super) fn raise_risk(&mut self, risk: Risk) {
        self.risk = self.risk.max(risk);
    }

    /// Speaks for `other` too, and does its steps after its own.
    pub(super) fn fold(&mut self, other: Self) {
        self.raise_risk(other.risk);
        self.steps.extend(other.steps);
        self.titles.extend(other.titles);
        self.cautions.extend(other.cautions);
        self.expectations.extend(other.expectations);
        self.ways_back.extend(other.ways_back);
    }

    pub(super) fn into_fix(self) -> Fix {
        let titles = self.titles.spoken.into_iter();
        let title = match self.titles.unspoken {
            0 => titles.reduce(|first, next| say!("{}. {}", first, next)).unwrap_or_default(),
            more => {
                let others = count(more + MAX_SPOKEN - 1, "similar fix", "similar fixes");
                say!("{}, and {}", titles.into_iter().next(), others)
            }
        };
        let undo = match self.ways_back.sentence("Each finding gives the way back from its own fix.") {
            undo if undo.is_empty() => usual_way_back(self.risk, &self.steps).into(),
            undo => undo,
        };
        Fix {
            kind: self.kind,
            title,
            risk: self.risk,
            caution: self.cautions.sentence("Read the cautions of the other findings too."),
            steps: self.steps,
            expect: self.expectations.sentence("The other findings say what to expect of theirs."),
            undo,
        }
    }
}

/// The first few different sentences, and a count of the rest.
struct Distinct {
    spoken: Vec<Sentence>,
    unspoken: usize,
}

impl Distinct {
    fn of(sentence: &Sentence) -> Self {
        Self { spoken: (!sentence.is_empty()).then(|| sentence.clone()).into_iter().collect(), unspoken: 0 }
    }

    fn extend(&mut self, other: Self) {
        self.unspoken += other.unspoken;
        for sentence in other.spoken {
            match self.spoken.len() {
                _ if self.spoken.contains(&sentence) => {}
                MAX_SPOKEN => self.unspoken += 1,
                _ => self.spoken.push(sentence),
            }
        }
    }

    fn sentence(self, for_the_rest: &'static str) -> Sentence {
        let spoken = self.spoken.into_iter().fold(Sentence::default(), Sentence::then);
        spoken.then((self.unspoken > 0).then_some(for_the_rest))
    }
}

fn usual_way_back(risk: Risk, steps: &[Step]) -> &'static str {
    if steps.iter().any(|step| matches!(step, Step::Run(Command::Update | Command::UpdateTarget(_)))) {
        "Deploy the earlier code. That does not bring back what this deploy deletes."
    } else if steps.iter().any(touches_state) {
        "Restore the state from the backup, as long as nothing has been deployed since."
    } else if !steps.iter().any(edits_program) {
        ""
    } else if risk >= Risk::Downtime {
        "Undo the edit before you deploy. Afterwards, what was deleted stays deleted."
    } else {
        "Undo the edit before you deploy."
    }
}

pub(super) fn edits_program(step: &Step) -> bool {
    matches!(step, Step::SetOptions { .. } | Step::SetInput { .. } | Step::AddBlocks(_) | Step::UsePackage { .. })
}

/// Whether the step writes the state without deploying.
pub(super) fn touches_state(step: &Step) -> bool {
    use Command::*;
    match step {
        Step::EditState(_) => true,
        Step::Run(command) => !matches!(
            command,
            BackUpState
                | Preview
                | SavePreview
                | SaveState
                | Update
                | UpdateTarget(_)
                | ShowDrift
                | SetConfig { .. }
                | SaveSchema { .. }
        ),
        _ => false,
    }
}
