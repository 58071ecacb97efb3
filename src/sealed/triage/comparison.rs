//! "Did my fix work?": what became of each finding of a unit's earlier moments.

use foldhash::{HashMap, HashSet};

use super::{Card, Diagnosis};
use crate::diagnosis::{Action, Fate};
use crate::sealed::model::{Completeness, Quote, Sentence, Stack, say};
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
    let mut listed = KnownFindings::default();
    if let Some(now) = now {
        let mut before = KnownFindings::default();
        for moment in earlier {
            before.add(moment.diagnosis);
        }
        for card in &now.diagnosis.cards {
            comparison.add_present(card, &before);
        }
        listed.add(now.diagnosis);
    }
    for moment in earlier.iter().rev() {
        let later = now.map(|now| LaterFiles::new(moment.stack, now.stack));
        for card in &moment.diagnosis.cards {
            comparison.add_gone(card, &listed, later.as_ref());
        }
        listed.add(moment.diagnosis);
    }
    comparison
}

impl Comparison {
    fn add_present(&mut self, card: &Card, before: &KnownFindings<'_>) {
        let mut of_card = Fate::New;
        for finding in &card.findings {
            let fate = if before.has(finding) { Fate::Remaining } else { Fate::New };
            of_card = of_card.min(fate);
            self.add_finding(fate, finding);
        }
        self.cards.push((of_card, card.headline.clone()));
    }

    fn add_gone(&mut self, card: &Card, listed: &KnownFindings<'_>, later: Option<&LaterFiles<'_>>) {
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
#[derive(Default)]
struct KnownFindings<'a>(HashSet<(&'a str, Option<&'a Quote>)>);

impl<'a> KnownFindings<'a> {
    fn add(&mut self, diagnosis: &'a Diagnosis) {
        for finding in diagnosis.findings() {
            if finding.resources.is_empty() {
                self.0.insert((&finding.rule, None));
            }
            self.0.extend(finding.resources.iter().map(|resource| (&*finding.rule, Some(resource))));
        }
    }

    fn has(&self, finding: &Finding) -> bool {
        match &finding.resources[..] {
            [] => self.0.contains(&(&*finding.rule, None)),
            resources => resources.iter().any(|resource| self.0.contains(&(&*finding.rule, Some(resource)))),
        }
    }
}

/// What the present files can show of the findings of one earlier moment.
struct LaterFiles<'a> {
    before: &'a Stack,
    now: &'a Stack,
    /// The resources to which both runs do the same, or that only the later run is known to change.
    unchanged_plans: HashSet<Quote>,
    failed: HashSet<Quote>,
}

impl<'a> LaterFiles<'a> {
    fn new(before: &'a Stack, now: &'a Stack) -> Self {
        let earlier: HashMap<_, _> = before.changes().iter().map(|change| (&change.address, change)).collect();
        let mut unchanged_plans = HashSet::default();
        for change in now.changes() {
            let is_as_before = earlier.get(&change.address).is_none_or(|earlier| {
                let is_reordered = earlier.order.is_some() && change.order.is_some() && earlier.order != change.order;
                earlier.action == change.action && !is_reordered
            });
            if is_as_before && change.action != Action::Import {
                unchanged_plans.insert(change.quote());
            }
        }
        let failed = before.failures.iter().filter_map(|failure| failure.resource.as_ref()).map(Quote::resource);
        Self { before, now, unchanged_plans, failed: failed.collect() }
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
        if now.unfinished.is_some() {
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
            resources => resources.iter().any(|resource| self.unchanged_plans.contains(resource)),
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
