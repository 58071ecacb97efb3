//! The whole diagnosis, laid out for people.

use itertools::Itertools;

use super::Presenter;
use crate::diagnosis::{Engine, FileKind};
use crate::report::view::{Clipped, View};
use crate::sealed::{Catalog, plan};

const MAX_CARDS: usize = 50;
const MAX_PLAN_STEPS: usize = 30;
const MAX_VERSION_ROWS: usize = 100;

impl Presenter<'_> {
    pub(crate) fn view(self) -> View {
        let diagnosis = self.diagnosis;
        let masking = &mut self.masking();
        let to_do = diagnosis.to_do();
        let plan = plan(&Vec::from_iter(&to_do));
        let counts = diagnosis.changes.iter().map(|change| change.action).counts();
        let cards = diagnosis.cards.iter().take(MAX_CARDS).filter_map(|card| self.card(card));
        let used = || self.files.iter().filter(|file| file.problem.is_none());
        View {
            outcome: diagnosis.outcome,
            verdict: self.closed(&diagnosis.verdict),
            first_step: to_do.first().map(|fix| self.closed(&fix.title)),
            counts: counts.into_iter().sorted().map(|(action, number)| (action.name().to_owned(), number)).collect(),
            gaps: diagnosis.gaps.iter().map(|gap| gap.convert(masking)).collect(),
            files: self.files.iter().map(|file| file.convert(masking)).collect(),
            diagnosed: used().next().is_some(),
            from_bundle: used().any(|file| file.kind == FileKind::Bundle),
            language: match diagnosis.engine {
                Engine::Pulumi => Some(self.dialect.language),
                Engine::Terraform | Engine::OpenTofu => None,
            },
            shell: self.dialect.shell,
            cards: Clipped { items: cards.collect(), more: diagnosis.cards.len().saturating_sub(MAX_CARDS) },
            plan: Clipped::new(&plan, MAX_PLAN_STEPS, |fix| fix.convert(masking)),
            versions: diagnosis.versions.iter().take(MAX_VERSION_ROWS).map(|row| row.convert(masking)).collect(),
            catalog_date: Catalog::as_of().to_owned(),
            repairs: Vec::new(),
            comparison: None,
        }
    }
}
