//! One unit laid out for people, with what is said of the whole.

use itertools::Itertools;

use super::{Briefing, acceptance, repairs};
use crate::diagnosis::{Engine, FixKind, Risk};
use crate::report::rich::{Rich, capitalised, words};
use crate::report::stand_ins::note;
use crate::report::view::{ActionCount, CardView, Clipped, NamedPair, View};
use crate::sealed::{Advice, Catalog, PlanEntry, Unit, UnitSource, opening};

const MAX_CARDS: usize = 50;
const BRANCHES_IN_FIRST_STEP: usize = 2;
const MAX_CHOICES: usize = 30;
const MAX_PLAN_STEPS: usize = 30;
const MAX_VERSION_ROWS: usize = 100;
const MAX_NAMED_UNITS: usize = 20;

impl<'a> Briefing<'a> {
    pub(crate) fn view(self) -> View {
        let mut view = View {
            outcome: self.outcome(),
            verdict: self.wording().closed(&self.verdict()),
            overview: self.overview(),
            comparison: self.comparison(),
            skipped: self.skipped().map(|skipped| self.wording().rich(&skipped)),
            stand_in_notes: self.examined.bundle_ids.iter().map(|id| note(id, self.options.shell)).collect(),
            named_pairs: self.named_pairs(),
            acceptance: self.acceptance_notes(),
            shell: self.options.shell,
            catalog_date: Catalog::as_of().to_owned(),
            ..View::default()
        };
        let masking = &mut self.masking();
        view.files = self.examined.files.iter().map(|file| file.convert(masking)).collect();
        if let Some((place, unit)) = self.shown() {
            self.show_unit(place, unit, &mut view);
        }
        view
    }

    pub(crate) fn named_pairs(self) -> Vec<NamedPair> {
        let wording = self.wording();
        let shown = self.examined.named_pairs.iter().map(|pair| NamedPair {
            old: wording.brief(&pair.old),
            new: wording.brief(&pair.new),
            refusal: pair.refusal.as_ref().map(|refusal| wording.rich(refusal)),
        });
        shown.collect()
    }

    fn show_unit(self, place: usize, unit: &'a Unit, view: &mut View) {
        let (diagnosis, presenter) = (&unit.diagnosis, self.presenter(unit));
        let masking = &mut presenter.masking();
        view.diagnosed = true;
        view.unit = place;
        view.unit_name = self.wording().brief(&diagnosis.unit);
        view.from_bundle = unit.source == UnitSource::Bundle;
        if view.overview.is_some() {
            view.outcome = diagnosis.outcome;
            view.verdict = presenter.closed(&diagnosis.verdict);
        }
        view.language = match diagnosis.engine {
            Engine::Pulumi if !diagnosis.engine_is_unknown => Some(presenter.dialect.language),
            _ => None,
        };

        let advice = diagnosis.advice();
        let mut plan = diagnosis.plan_from(&advice).entries;
        if self.is_brief {
            plan.iter_mut().for_each(PlanEntry::drop_comparison);
        }
        let most = if self.options.verbose { usize::MAX } else { MAX_PLAN_STEPS };
        view.plan = Clipped::new(&plan, most, |entry| entry.fix.convert(masking));
        view.has_moves = !view.from_bundle && diagnosis.may_have_moves();
        view.has_resources = unit.has_resources();
        view.pictures = presenter.pictures();
        view.cards = self.cards(place, unit, advice);
        let choices = diagnosis.findings().filter_map(|finding| finding.choice.as_deref());
        view.choices = Clipped::new(choices, MAX_CHOICES, |choice| choice.convert(masking));
        view.first_step = self.first_step(&plan, view);
        view.gaps = diagnosis.gaps.iter().map(|gap| gap.convert(masking)).collect();
        view.versions = Clipped::new(&diagnosis.versions, MAX_VERSION_ROWS, |row| row.convert(masking));
        let counts = diagnosis.changes.iter().map(|change| change.action).counts();
        view.counts = counts.into_iter().sorted().map(|(action, count)| ActionCount { action, count }).collect();
        match &unit.repairable {
            Ok(export) => repairs::show(export, plan.iter().flat_map(|entry| &entry.fix.steps), self.wording(), view),
            Err(_) if view.from_bundle => {
                view.repair_refusal = words("A bundle holds no export. Whoever made it can save the repaired one.");
            }
            Err(reason) => view.repair_refusal = self.wording().rich(reason),
        }
    }

    /// In brief, the cautions of mild fixes are left to the plan, which follows at once.
    fn first_step(self, plan: &[PlanEntry], view: &View) -> Option<Rich> {
        let cautioned = if self.is_brief { Risk::Downtime } else { Risk::Safe };
        let opening = capitalised(self.wording().rich(&opening(plan, cautioned)?));
        let fixes = view.cards.items.iter().flat_map(|card| &card.fixes);
        let mut branches = fixes.filter(|fix| fix.is_branch).map(|fix| [fix.title.clone(), words(". ")].concat());
        if view.leads_with_branches() {
            let likeliest = branches.by_ref().take(BRANCHES_IN_FIRST_STEP).concat();
            let rest = if branches.next().is_some() { "Other cases follow. If unsure: " } else { "If unsure: " };
            return Some([likeliest, words(rest), opening].concat());
        }
        let mut chosen = plan.iter().filter(|entry| entry.source.is_some()).map(|entry| &entry.fix);
        let opens_with = chosen.next()?.kind;
        // A request for files is no answer to a paste of which something is known.
        if opens_with == FixKind::RecheckFiles
            && branches.next().is_some()
            && let Some(known) = chosen.find(|fix| fix.kind != FixKind::RecheckFiles && fix.risk < Risk::Downtime)
        {
            let title = capitalised(self.wording().rich(&known.title));
            return Some([title, words(". If unsure: "), opening].concat());
        }
        match view.cards.items.first().map(|card| &card.fixes[..]) {
            Some([first, second, ..]) if first.kind == opens_with && first.is_branch && second.is_branch => {
                Some([opening, words(" "), second.title.clone(), words(".")].concat())
            }
            _ => {
                // Whoever means the delete must not be left with the advice to keep the object.
                let mut fixes = view.cards.items.iter().flat_map(|card| &card.fixes);
                let lift = fixes.find(|fix| fix.is_branch && fix.kind == FixKind::DisableDeletionGuard);
                Some(
                    [opening, lift.map(|fix| [words(" "), fix.title.clone(), words(".")].concat()).unwrap_or_default()]
                        .concat(),
                )
            }
        }
    }

    fn cards(self, place: usize, unit: &'a Unit, advice: Vec<Vec<Advice<'_>>>) -> Clipped<CardView> {
        let units_by_cause = if self.has_several_units() { Some(self.units_by_cause()) } else { None };
        let name = |&place: &usize| self.wording().brief(&self.examined.units[place].diagnosis.unit);
        let removals = acceptance::removals(unit);
        let mut items = Vec::new();
        for (card, advice) in unit.diagnosis.cards.iter().zip(advice).take(MAX_CARDS) {
            let Some(mut shown) = self.presenter(unit).card(card, advice) else { continue };
            shown.acceptable = self.presenter(unit).acceptable(card, &removals);
            if let Some(sharing) = units_by_cause.as_ref().and_then(|units| units.get(&self.cause(card))) {
                shown.also_in = Clipped::new(sharing.iter().filter(|&&other| other != place), MAX_NAMED_UNITS, name);
                shown.is_repeat = sharing.first() != Some(&place);
            }
            items.push(shown);
        }
        if self.is_brief {
            self.presenter(unit).add_digests(&unit.diagnosis.cards, &mut items);
        }
        Clipped { items, more: unit.diagnosis.cards.len().saturating_sub(MAX_CARDS) }
    }
}
