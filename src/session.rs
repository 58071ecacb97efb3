//! Runs the stages, and answers questions about the result.

use std::cell::OnceCell;

use crate::analysis::Facts;
use crate::input::{self, InputFile};
use crate::model::{Completeness, FileKind, FileText, Gap, Stack};
use crate::present::{Baseline, ChangeList, Drops, Presenter};
use crate::report::outline::{Block, outline};
use crate::report::view::{ChangePage, ChangeQuery, Diff, HandOver, View};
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
}

/// `earlier` is what [`Session::into_baseline`] kept of the diagnosis before these files.
pub fn diagnose(files: Vec<InputFile>, earlier: Option<Baseline>) -> Session {
    let numbers: Vec<_> = files.iter().map(|file| file.drop).collect();
    let mut input = input::read(files);
    let opened = input.bundle.as_ref().and_then(|bundle| open_bundle(bundle, &mut input.stack));
    let stack = &input.stack;
    let drops = drops_in_use(stack, &numbers);
    Session {
        diagnosis: opened.unwrap_or_else(|| triage::diagnose(&Facts::new(stack, &input.catalog))),
        masker: input.masker,
        drops,
        complete: stack.run.as_ref().is_none_or(|run| run.completeness == Completeness::Complete),
        earlier: earlier.and_then(|earlier| earlier.for_drops(drops)),
        changes: OnceCell::new(),
    }
}

/// A bundle that does not open becomes a problem of its file.
fn open_bundle(text: &FileText, stack: &mut Stack) -> Option<Diagnosis> {
    match share::read(text) {
        Ok(diagnosis) => Some(Diagnosis { files: stack.files.clone(), ..diagnosis }),
        Err(text) => {
            let file = stack.files.iter_mut().find(|file| file.kind == FileKind::Bundle && file.problem.is_none())?;
            file.problem = Some(Gap { text, command: None });
            None
        }
    }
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
        View { comparison, ..presenter.view() }
    }

    pub fn outline(&self, options: Options) -> Vec<Block> {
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
        share::write(&self.diagnosis, &self.masker, keep_names)
    }

    /// Frees the files, keeping only what the next diagnosis is compared with.
    pub fn into_baseline(mut self) -> Baseline {
        let earlier = self.earlier.take();
        self.presenter(Options::default()).baseline(self.drops, earlier)
    }

    fn presenter(&self, options: Options) -> Presenter<'_> {
        Presenter::new(&self.diagnosis, &self.masker, options)
    }
}
