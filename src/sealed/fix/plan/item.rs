//! One line of the plan: a part of a fix, or several that have been folded together.

use crate::sealed::fix::{Command, Fix, FixKind, Risk, Step};
use crate::sealed::model::{Sentence, count, say};

/// How many folded fixes an item speaks for. The findings still show each one in full.
const MAX_SPOKEN: usize = 3;

pub(super) struct PlanItem {
    pub(super) kind: FixKind,
    pub(super) risk: Risk,
    pub(super) steps: Vec<Step>,
    titles: FewSentences,
    cautions: FewSentences,
    expectations: FewSentences,
    ways_back: FewSentences,
}

impl PlanItem {
    pub(super) fn new(fix: &Fix, steps: Vec<Step>) -> Self {
        Self {
            kind: fix.kind,
            risk: fix.risk,
            steps,
            titles: FewSentences::of(&fix.title),
            cautions: FewSentences::of(&fix.caution),
            expectations: FewSentences::of(&fix.expect),
            ways_back: FewSentences::of(&fix.undo),
        }
    }

    pub(super) fn raise_risk(&mut self, risk: Risk) {
        self.risk = self.risk.max(risk);
    }

    /// Speaks for `other` too, and does its steps after its own.
    pub(super) fn absorb(&mut self, other: Self) {
        self.raise_risk(other.risk);
        self.steps.extend(other.steps);
        self.titles.extend(other.titles);
        self.cautions.extend(other.cautions);
        self.expectations.extend(other.expectations);
        self.ways_back.extend(other.ways_back);
    }

    pub(super) fn into_fix(self) -> Fix {
        let title = self.titles.into_title();
        let mut undo = self.ways_back.into_text("Each finding gives the way back from its own fix.");
        if undo.is_empty() {
            undo = usual_way_back(self.risk, &self.steps).into();
        }
        Fix {
            more_steps: 0,
            kind: self.kind,
            title,
            risk: self.risk,
            caution: self.cautions.into_text("Read the cautions of the other findings too."),
            steps: self.steps,
            expect: self.expectations.into_text("The other findings say what to expect of theirs."),
            undo,
        }
    }
}

/// The first few different sentences, and a count of the rest.
struct FewSentences {
    spoken: Vec<Sentence>,
    unspoken: usize,
}

impl FewSentences {
    fn of(sentence: &Sentence) -> Self {
        let spoken = if sentence.is_empty() { Vec::new() } else { vec![sentence.clone()] };
        Self { spoken, unspoken: 0 }
    }

    fn extend(&mut self, other: Self) {
        self.unspoken += other.unspoken;
        for sentence in other.spoken {
            if self.spoken.contains(&sentence) {
                continue;
            }
            if self.spoken.len() < MAX_SPOKEN {
                self.spoken.push(sentence);
            } else {
                self.unspoken += 1;
            }
        }
    }

    /// All the titles, or else the first and a count of the others.
    fn into_title(self) -> Sentence {
        let mut titles = self.spoken.into_iter();
        let first = titles.next().unwrap_or_default();
        if self.unspoken == 0 {
            return titles.fold(first, |joined, next| say!("{}. {}", joined, next));
        }
        say!("{}, and {}", first, count(titles.len() + self.unspoken, "similar fix", "similar fixes"))
    }

    fn into_text(self, for_the_rest: &'static str) -> Sentence {
        let spoken = self.spoken.into_iter().fold(Sentence::default(), Sentence::then);
        if self.unspoken == 0 { spoken } else { spoken.then(for_the_rest) }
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

/// Whether one such step, at the end, does the work of several.
pub(super) fn is_whole_refresh(step: &Step) -> bool {
    use Command::*;
    matches!(step, Step::Run(Refresh | RefreshRunProgram | RefreshRunProgramByEnvironment | ClearPendingCreates))
}
