//! "Did my fix work?": what became of each finding of a unit's earlier moments.

use foldhash::{HashMap, HashSet};

use super::{Card, Diagnosis};
use crate::diagnosis::{Action, Fate};
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::{Completeness, Detail, Quote, Sentence, Stack, say};
use crate::sealed::rules::{self, Finding, Witness};

/// A unit at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Examined<'a> {
    pub(crate) stack: &'a Stack,
    pub(crate) diagnosis: &'a Diagnosis,
}

#[derive(Default)]
pub(crate) struct Comparison {
    /// For programs: each finding.
    pub(crate) findings: Vec<ComparedFinding>,
    /// For people: a clause for each card. Those that remain or are new are the present cards.
    pub(crate) cards: Vec<(Fate, Sentence)>,
}

pub(crate) struct ComparedFinding {
    pub(crate) fate: Fate,
    pub(crate) rule: String,
    pub(crate) resources: Vec<Quote>,
}

/// `earlier` has the oldest moment first. `now` is `None` when the unit has no later files.
pub(crate) fn compare(earlier: &[Examined<'_>], now: Option<Examined<'_>>) -> Comparison {
    let mut comparison = Comparison::default();
    let stacks: Vec<_> = earlier.iter().chain(&now).map(|moment| moment.stack).collect();
    let same_as = same_resources(&stacks);
    let mut listed = KnownFindings::new(&same_as);
    if let Some(now) = now {
        let mut before = KnownFindings::new(&same_as);
        for moment in earlier {
            before.add(moment.diagnosis);
        }
        for card in &now.diagnosis.cards {
            comparison.add_present(card, &before);
        }
        listed.add(now.diagnosis);
    }
    for moment in earlier.iter().rev() {
        let later = now.map(|now| LaterFiles::new(moment.stack, now.stack, &same_as));
        for card in &moment.diagnosis.cards {
            comparison.add_gone(card, &listed, later.as_ref());
        }
        listed.add(moment.diagnosis);
    }
    comparison
}

impl Comparison {
    fn add_present<'a>(&mut self, card: &'a Card, before: &KnownFindings<'a>) {
        let mut of_card = Fate::New;
        for finding in &card.findings {
            let fate = if before.has(finding) { Fate::Remaining } else { Fate::New };
            of_card = of_card.min(fate);
            self.add_finding(fate, finding);
        }
        self.cards.push((of_card, card.headline.clone()));
    }

    fn add_gone<'a>(&mut self, card: &'a Card, listed: &KnownFindings<'a>, later: Option<&LaterFiles<'_>>) {
        let gone = card.findings.iter().filter(|finding| !listed.has(finding));
        let (cleared, unchecked): (Vec<_>, Vec<_>) =
            gone.partition(|finding| later.is_some_and(|later| later.would_show(finding)));
        for (fate, findings) in [(Fate::Cleared, cleared), (Fate::Unchecked, unchecked)] {
            let clause = match findings[..] {
                [] => continue,
                _ if findings.len() == card.findings.len() => card.headline.clone(),
                [only] => only.title(),
                [first, ..] => say!("{}, and {} more on its card", first.title(), findings.len() - 1),
            };
            self.cards.push((fate, clause));
            for finding in findings {
                self.add_finding(fate, finding);
            }
        }
    }

    fn add_finding(&mut self, fate: Fate, finding: &Finding) {
        self.findings.push(ComparedFinding {
            fate,
            rule: finding.rule.to_string(),
            resources: finding.resources.clone(),
        });
    }
}

/// Two findings are one when they have the same rule and share a resource, or are both about the whole stack.
struct KnownFindings<'a> {
    keys: HashSet<(&'a str, Option<&'a Quote>)>,
    same_as: &'a HashMap<Quote, Quote>,
}

impl<'a> KnownFindings<'a> {
    fn new(same_as: &'a HashMap<Quote, Quote>) -> Self {
        Self { keys: HashSet::default(), same_as }
    }

    fn keys_of(&self, finding: &'a Finding) -> Vec<(&'a str, Option<&'a Quote>)> {
        let key = |resource| (&*finding.rule, Some(self.same_as.get(resource).unwrap_or(resource)));
        match &finding.resources[..] {
            [] => vec![(&finding.rule, None)],
            resources => resources.iter().map(key).collect(),
        }
    }

    fn add(&mut self, diagnosis: &'a Diagnosis) {
        for finding in diagnosis.findings() {
            self.keys.extend(self.keys_of(finding));
        }
    }

    fn has(&self, finding: &'a Finding) -> bool {
        self.keys_of(finding).iter().any(|key| self.keys.contains(key))
    }
}

/// Printed output does not always show a resource's parents or its whole type. Where a moment was read from it, all
/// URNs with one type name and one name stand for the first of them.
fn same_resources(stacks: &[&Stack]) -> HashMap<Quote, Quote> {
    let mut same_as = HashMap::default();
    if stacks.iter().all(|stack| stack.run.as_ref().is_some_and(|run| run.detail != Detail::Text)) {
        return same_as;
    }
    let mut first_with = HashMap::default();
    for stack in stacks {
        let failed = stack.failures.iter().filter_map(|failure| failure.resource.as_ref());
        for address in stack.changes().iter().map(|change| &change.address).chain(failed) {
            if let Some(urn) = Urn::parse(address) {
                let first = first_with.entry((urn.kind.rsplit(':').next(), urn.name)).or_insert(address);
                same_as.insert(Quote::resource(address), Quote::resource(*first));
            }
        }
    }
    same_as
}

/// What the present files can show of the findings of one earlier moment.
struct LaterFiles<'a> {
    before: &'a Stack,
    now: &'a Stack,
    /// The resources to which both runs do the same, or that only the later run is known to change.
    unchanged_plans: HashSet<Quote>,
    failed: HashSet<Quote>,
    same_as: &'a HashMap<Quote, Quote>,
}

impl<'a> LaterFiles<'a> {
    fn new(before: &'a Stack, now: &'a Stack, same_as: &'a HashMap<Quote, Quote>) -> Self {
        let earlier: HashMap<_, _> = before.changes().iter().map(|change| (&change.address, change)).collect();
        let mut unchanged_plans = HashSet::default();
        for change in now.changes() {
            let is_as_before = earlier.get(&change.address).is_none_or(|earlier| {
                let is_reordered = earlier.order.is_some() && change.order.is_some() && earlier.order != change.order;
                earlier.action == change.action && !is_reordered
            });
            if is_as_before && change.action != Action::Import {
                unchanged_plans.insert(same_as.get(&change.quote()).cloned().unwrap_or_else(|| change.quote()));
            }
        }
        let failed = before.failures.iter().filter_map(|failure| failure.resource.as_ref()).map(Quote::resource);
        Self { before, now, unchanged_plans, failed: failed.collect(), same_as }
    }

    /// Whether these files would have the finding if it still held.
    fn would_show(&self, finding: &Finding) -> bool {
        let (before, now) = (self.before, self.now);
        let has_whole_refresh = now
            .refresh
            .as_ref()
            .is_some_and(|refresh| refresh.completeness == Completeness::Complete && !refresh.may_hide_drift);
        let whole_run = now.run.as_ref().filter(|run| run.completeness == Completeness::Complete);
        let was_only_a_refresh = before.run.is_none() && before.refresh.is_some() && before.earlier_state.is_none();
        let witness = rules::find(&finding.rule).map_or(Witness::Run, |rule| rule.witness);
        if now.unfinished.is_some() || !now.failures.is_empty() {
            return false;
        }
        // A Terraform plan refreshes, and has a refresh of its own only when that finds drift.
        if witness == Witness::Refresh || (was_only_a_refresh && witness == Witness::Run) {
            return has_whole_refresh || (!now.is_pulumi() && whole_run.is_some());
        }
        let lacks_state = before.state.is_some() && now.state.is_none();
        let Some(run) = whole_run else { return was_only_a_refresh && has_whole_refresh && !lacks_state };
        if witness == Witness::State {
            return now.state.is_some();
        }

        let is_still_planned = match &finding.resources[..] {
            [] => !run.changes.is_empty(),
            resources => resources
                .iter()
                .any(|resource| self.unchanged_plans.contains(self.same_as.get(resource).unwrap_or(resource))),
        };
        // Only the cloud can say whether it would refuse the same step again.
        let was_refused = match &finding.resources[..] {
            [] => !before.failures.is_empty(),
            resources => resources.iter().any(|resource| self.failed.contains(resource)),
        };
        let failed_in_preview =
            before.run.as_ref().is_some_and(|run| !run.applied && run.completeness == Completeness::Failed);
        let awaits_the_cloud = was_refused && !failed_in_preview && !run.applied;
        let shows_less = lacks_state || before.run.as_ref().is_some_and(|earlier| run.detail > earlier.detail);
        !(is_still_planned && (awaits_the_cloud || shows_less))
    }
}
