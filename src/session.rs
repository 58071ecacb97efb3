//! Runs the stages, and answers questions about the result.

use std::cell::OnceCell;

use crate::analysis::Facts;
use crate::input::{self, InputFile};
use crate::model::{Completeness, FileKind, FileText, Gap, Sentence, Stack};
use crate::present::{Baseline, ChangeList, Drops, Presenter};
use crate::repair::{Repairable, Repaired};
use crate::report::outline::{Passage, outline};
use crate::report::view::{ChangePage, ChangeQuery, Diff, HandOver, Repair, View};
use crate::report::wire::Report;
use crate::report::{Options, markdown};
use crate::secret::Masker;
use crate::share;
use crate::triage::{self, Diagnosis};

/// How many changes a written diagnosis lists.
const LISTED_CHANGES: usize = 100;

/// The diagnosis of one set of files.
pub struct Session {
    diagnosis: Diagnosis,
    masker: Masker,
    drops: Drops,
    complete: bool,
    earlier: Option<Baseline>,
    changes: OnceCell<ChangeList>,
    /// The error says why there is nothing to repair.
    repairable: Result<Repairable, Sentence>,
    /// Kept, since freeing a large one would delay the verdict.
    stack: Stack,
}

/// `earlier` is what [`Session::into_baseline`] kept of the diagnosis before these files.
pub fn diagnose(files: Vec<InputFile>, earlier: Option<Baseline>) -> Session {
    let numbers: Vec<_> = files.iter().map(|file| file.drop).collect();
    let mut input = input::read(files);
    let opened = input.bundle.as_ref().and_then(|bundle| open_bundle(bundle, &mut input.stack));
    let stack = &input.stack;
    let drops = drops_in_use(stack, &numbers);
    let diagnosis = opened.unwrap_or_else(|| triage::diagnose(&Facts::new(stack, &input.catalog)));
    Session {
        repairable: repairable(stack, input.state_text, &diagnosis),
        diagnosis,
        masker: input.masker,
        drops,
        complete: stack.run.as_ref().is_none_or(|run| run.completeness == Completeness::Complete),
        earlier: earlier.and_then(|earlier| earlier.for_drops(drops)),
        changes: OnceCell::new(),
        stack: input.stack,
    }
}

/// A bundle that does not open becomes a problem of its file.
fn open_bundle(text: &FileText, stack: &mut Stack) -> Option<Diagnosis> {
    match share::read(text) {
        Ok(diagnosis) => Some(diagnosis),
        Err(text) => {
            let file = stack.files.iter_mut().find(|file| file.kind == FileKind::Bundle && file.problem.is_none())?;
            file.problem = Some(Gap::new(text));
            None
        }
    }
}

fn repairable(stack: &Stack, text: Option<FileText>, diagnosis: &Diagnosis) -> Result<Repairable, Sentence> {
    let findings = || diagnosis.cards.iter().flat_map(|card| &card.findings);
    if findings().any(|finding| finding.rule == "inputs-mismatch") {
        return Err("The files are from different stacks or moments, and importing an old export would undo later \
                    changes. Export the stack again."
            .into());
    }
    Repairable::new(stack, text, findings().flat_map(|finding| &finding.fixes))
}

fn drops_in_use(stack: &Stack, numbers: &[u32]) -> Drops {
    use FileKind::*;
    let latest = |kinds: &[FileKind]| {
        let used = stack.files.iter().filter(|file| file.problem.is_none() && kinds.contains(&file.kind));
        used.filter_map(|file| numbers.get(file.index).copied()).max()
    };
    let runs = [
        PulumiPreview,
        PulumiEvents,
        PulumiPlan,
        PulumiSummary,
        PulumiText,
        TerraformPlan,
        TerraformStream,
        TerraformText,
    ];
    Drops { run: latest(&runs), state: latest(&[PulumiExport, PulumiCheckpoint, TerraformState]) }
}

impl Session {
    pub fn report(&self, options: Options) -> Report {
        self.presenter(options).report()
    }

    pub fn view(&self, options: Options) -> View {
        let presenter = self.presenter(options);
        let comparison = self.earlier.as_ref().map(|earlier| presenter.comparison(earlier, self.complete));
        let offers = self.repairable.iter().flat_map(Repairable::offers);
        let repairs = offers.map(|offer| Repair { text: presenter.closed(&offer.text), lossless: offer.lossless });
        View { comparison, repairs: repairs.collect(), ..presenter.view() }
    }

    pub fn outline(&self, options: Options) -> Vec<Passage> {
        outline(&self.view(options), &self.changes(&ChangeQuery { limit: LISTED_CHANGES, ..ChangeQuery::default() }))
    }

    pub fn markdown(&self, options: Options) -> String {
        markdown(&self.outline(options))
    }

    pub fn changes(&self, query: &ChangeQuery) -> ChangePage {
        let presenter = self.presenter(Options::default());
        presenter.change_page(self.changes.get_or_init(|| presenter.change_list()), query)
    }

    pub fn change_diff(&self, index: usize) -> Option<Diff> {
        self.presenter(Options::default()).change_diff(index)
    }

    pub fn hand_over(&self, keep_names: bool) -> HandOver {
        share::write(&self.diagnosis, &self.stack.files, &self.masker, keep_names)
    }

    /// The export with the edits at these places in [`View::repairs`]. The error is whole sentences.
    pub fn repair(&self, chosen: &[usize]) -> Result<Repaired, String> {
        let repaired = self.repairable.as_ref().map_err(Sentence::clone).and_then(|export| export.repair(chosen));
        repaired.map_err(|reason| self.presenter(Options::default()).line(&reason))
    }

    /// Frees the files, keeping only what the next diagnosis is compared with.
    pub fn into_baseline(mut self) -> Baseline {
        let earlier = self.earlier.take();
        self.presenter(Options::default()).baseline(self.drops, earlier)
    }

    fn presenter(&self, options: Options) -> Presenter<'_> {
        Presenter::new(&self.diagnosis, &self.stack.files, &self.masker, options)
    }
}
