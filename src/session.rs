//! Diagnoses a set of files, and answers questions about the result.

use std::cell::OnceCell;

use crate::diagnosis::FileKind;
use crate::present::{Baseline, ChangeList, Drops, Presenter};
use crate::report::outline::{Passage, outline};
use crate::report::view::{ChangePage, ChangeQuery, Diff, HandOver, Repair, View};
use crate::report::wire::Report;
use crate::report::{Options, markdown};
use crate::sealed::{Examination, FileReport, InputFile, Repairable, Repaired, Sentence, examine};
use crate::share;

/// How many changes a written diagnosis lists.
const LISTED_CHANGES: usize = 100;

/// The diagnosis of one set of files.
pub struct Session {
    examined: Examination,
    drops: Drops,
    earlier: Option<Baseline>,
    changes: OnceCell<ChangeList>,
}

/// `earlier` is what [`Session::into_baseline`] kept of the diagnosis before these files.
pub fn diagnose(files: Vec<InputFile>, earlier: Option<Baseline>) -> Session {
    let numbers: Vec<_> = files.iter().map(|file| file.placement.drop).collect();
    let examined = examine(files, share::read);
    let drops = drops_in_use(&examined.files, &numbers);
    Session { examined, drops, earlier: earlier.and_then(|earlier| earlier.for_drops(drops)), changes: OnceCell::new() }
}

fn drops_in_use(files: &[FileReport], numbers: &[u32]) -> Drops {
    use FileKind::*;
    let latest = |kinds: &[FileKind]| {
        let used = files.iter().filter(|file| file.problem.is_none() && kinds.contains(&file.kind));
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
        let comparison = self.earlier.as_ref().map(|earlier| presenter.comparison(earlier, self.examined.is_complete));
        let offers = self.examined.repairable.iter().flat_map(Repairable::offers);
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
        share::write(&self.examined.diagnosis, &self.examined.files, &self.examined.masker, keep_names)
    }

    /// The export with the edits at these places in [`View::repairs`]. The error is whole sentences.
    pub fn repair(&self, chosen: &[usize]) -> Result<Repaired, String> {
        let repaired =
            self.examined.repairable.as_ref().map_err(Sentence::clone).and_then(|export| export.repair(chosen));
        repaired.map_err(|reason| self.presenter(Options::default()).line(&reason))
    }

    /// Frees the files, keeping only what the next diagnosis is compared with.
    pub fn into_baseline(mut self) -> Baseline {
        let earlier = self.earlier.take();
        self.presenter(Options::default()).baseline(self.drops, earlier)
    }

    fn presenter(&self, options: Options) -> Presenter<'_> {
        Presenter::new(&self.examined.diagnosis, &self.examined.files, &self.examined.masker, options)
    }
}
