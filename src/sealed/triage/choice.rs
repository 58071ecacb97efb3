//! Chooses, from the advice of all cards, fixes that go together.

use super::meant::shared_once;
use super::{Advice, Card, Diagnosis};
use crate::diagnosis::{FixKind, Risk, Severity};
use crate::sealed::fix::{Decisions, Fix, PlanEntry, plan};
use crate::sealed::model::say;

pub(crate) struct Plan<'a> {
    pub(crate) entries: Vec<PlanEntry>,
    /// The rule and the kind of the first entry that comes from a finding.
    pub(crate) first_fix: Option<(&'a str, FixKind)>,
}

impl Diagnosis {
    pub(crate) fn plan(&self) -> Plan<'_> {
        self.plan_from(&self.advice())
    }

    /// For each card.
    pub(crate) fn advice(&self) -> Vec<Vec<Advice<'_>>> {
        self.cards.iter().map(Card::advice).collect()
    }

    pub(crate) fn plan_from<'a>(&self, advice: &[Vec<Advice<'a>>]) -> Plan<'a> {
        let chosen = self.needed(advice);
        let entries = plan(&Vec::from_iter(chosen.iter().map(|advice| &advice.fix)), &self.forecast);
        let first = entries.iter().find_map(|entry| chosen.get(entry.source?));
        Plan { first_fix: first.map(|advice| (advice.rule, advice.fix.kind)), entries }
    }

    /// What each card needs, worst card first. Of two fixes that clash, the later gives way.
    pub(crate) fn to_do(&self) -> impl Iterator<Item = Advice<'_>> {
        self.needed(&self.advice()).into_iter()
    }

    fn needed<'a>(&self, advice: &[Vec<Advice<'a>>]) -> Vec<Advice<'a>> {
        let advised = advice.iter().zip(&self.cards).filter(|(_, card)| card.severity() < Severity::Info);
        let mut decisions = Decisions::default();
        let mut chosen = Vec::new();
        for (card, _) in advised {
            for needed in card.iter().filter(|advice| advice.is_needed && advice.fix.kind != FixKind::NoneNeeded) {
                chosen.push(choose(needed, card, &mut decisions));
            }
        }
        shared_once(chosen)
    }
}

/// `needed` itself, another way out of its finding, or else a note that it is left out.
fn choose<'d, 'a>(needed: &'d Advice<'a>, card: &'d [Advice<'a>], decisions: &mut Decisions<'d>) -> Advice<'a> {
    let Err(clash) = decisions.admit(&needed.fix) else { return needed.clone() };
    let title = &needed.fix.title;
    // What the user means is never traded for another way.
    let is_meant = needed.is_meant();
    for other in card.iter().filter(|_| !is_meant).filter(|other| other.rule == needed.rule && !other.is_needed) {
        let keeps_object = other.fix.risk < Risk::Destructive && other.fix.kind != FixKind::Migrate;
        if keeps_object && decisions.admit(&other.fix).is_ok() {
            let fix = other.fix.clone().caution(say!("This takes the place of “{}”, which {}.", title, clash));
            return Advice { fix, ..other.clone() };
        }
    }
    let fix = Fix::new(FixKind::RecheckFiles, Risk::Care, "Decide between fixes that clash")
        .caution("This plan leaves their findings unfixed. Choose another fix for each before you deploy.")
        .step(say!("Left out: “{}”. It {}.", title, clash));
    Advice { rule: needed.rule, fix, is_needed: true, answers: Vec::new() }
}
