//! Puts each finding on the card of its first cause, and ranks the cards.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashMapExt};

use super::Card;
use super::headline::headline;
use crate::diagnosis::{Confidence, FixKind, Outcome, Severity};
use crate::sealed::model::{Quote, say};
use crate::sealed::rules::{self, CardRole, Finding, Witness};

/// This many cards that say the same about different resources become one.
const MIN_LIKE_CARDS: usize = 3;
/// A cascade names its first cause directly, so only a few findings stand between it and the card.
const MAX_HOPS: usize = 8;

impl Finding {
    pub(crate) fn role(&self) -> CardRole {
        rules::find(&self.rule).map_or(CardRole::Other, |rule| rule.role)
    }

    /// Whether it says why a resource is replaced or deleted.
    pub(crate) fn is_cause(&self) -> bool {
        self.role().is_cause()
    }

    pub(super) fn is_first_cause(&self) -> bool {
        self.root.is_none() && self.is_cause()
    }

    /// Whether the state has the fault, so that it stays whatever becomes of the run.
    pub(super) fn is_in_state(&self) -> bool {
        rules::find(&self.rule).is_some_and(|rule| rule.witness == Witness::State)
    }

    /// Whether its resource changes only because another does.
    pub(crate) fn is_follower(&self) -> bool {
        self.root.is_some() && self.is_cause()
    }
}

impl Card {
    pub(super) fn explains_a_removal(&self) -> bool {
        self.findings.iter().any(Finding::is_cause)
    }
}

pub(super) fn group(findings: Vec<Finding>) -> Vec<Card> {
    let heads = heads(&findings);
    let mut sizes = vec![0; findings.len()];
    for &head in &heads {
        sizes[head] += 1;
    }
    let mut groups: Vec<Vec<Finding>> = sizes.into_iter().map(Vec::with_capacity).collect();
    for (place, (finding, head)) in findings.into_iter().zip(heads).enumerate() {
        if place == head {
            groups[head].insert(0, finding);
        } else {
            groups[head].push(finding);
        }
    }
    let cards = groups.into_iter().filter_map(|findings| Some(Card { headline: headline(&findings)?, findings }));
    let mut cards = merge_like(cards.collect());
    cards.sort_by_cached_key(|card| {
        let hazard = card.outcome().filter(|outcome| outcome.is_hazard()).unwrap_or(Outcome::NoChanges);
        (hazard, card.severity(), Reverse(card.explains_a_removal()), Reverse(card.findings.len()))
    });
    cards
}

/// For each finding, the place of the one that heads its card.
fn heads(findings: &[Finding]) -> Vec<usize> {
    let explained_at = explanations(findings);
    let above = |place: usize| {
        let finding = &findings[place];
        if finding.role() == CardRole::Apart {
            return None;
        }
        let of_another = |resource: &Quote| explained_at.get(resource).copied().filter(|&other| other != place);
        finding.resources.first().and_then(of_another).or_else(|| of_another(finding.root.as_ref()?))
    };
    let above: Vec<_> = (0..findings.len()).map(above).collect();
    let head = |start: usize| {
        let mut trail = std::iter::successors(Some(start), |&place| above[place]).take(MAX_HOPS);
        trail.find(|&place| above[place].is_none()).unwrap_or(start)
    };
    (0..findings.len()).map(head).collect()
}

/// For each resource, the place of the finding that the others about it join.
fn explanations(findings: &[Finding]) -> HashMap<&Quote, usize> {
    let mut explained_at = HashMap::with_capacity(findings.len());
    let causes = findings.iter().enumerate().filter(|(_, finding)| finding.is_cause());
    // A resource that has a cause of its own is not on the card of one that it also follows.
    let (first, following): (Vec<_>, Vec<_>) = causes.partition(|(_, finding)| finding.root.is_none());
    for (place, finding) in first.into_iter().chain(following) {
        for resource in &finding.resources {
            explained_at.entry(resource).or_insert(place);
        }
    }
    for (place, finding) in findings.iter().enumerate() {
        if finding.role() == CardRole::Other
            && let Some(resource) = finding.resources.first()
        {
            explained_at.entry(resource).or_insert(place);
        }
    }
    explained_at
}

/// What two cards must share to be shown as one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Gist<'a> {
    rule: &'a str,
    paths: &'a [Quote],
    fix: Option<FixKind>,
    bug: Option<&'a str>,
    confidence: Confidence,
    severity: Severity,
    /// A hazard calls for other advice.
    hazards: BTreeSet<&'a str>,
}

impl<'a> Gist<'a> {
    /// `None` for a card about the whole stack, which is like no other.
    pub(crate) fn of(card: &'a Card) -> Option<Self> {
        let cause = card.findings.first().filter(|cause| !cause.resources.is_empty())?;
        Some(Self {
            rule: &cause.rule,
            paths: &cause.paths,
            fix: cause.fixes.first().map(|fix| fix.kind),
            bug: cause.bug.as_deref(),
            confidence: cause.confidence,
            severity: card.severity(),
            hazards: card
                .findings
                .iter()
                .filter(|found| !found.is_cause() && !found.fixes.is_empty())
                .map(|found| &*found.rule)
                .collect(),
        })
    }
}

fn merge_like(cards: Vec<Card>) -> Vec<Card> {
    let mut first_with = HashMap::default();
    let mut firsts = Vec::new();
    for (place, card) in cards.iter().enumerate() {
        firsts.push(Gist::of(card).map_or(place, |gist| *first_with.entry(gist).or_insert(place)));
    }
    let mut groups: Vec<Vec<Card>> = vec![Vec::new(); cards.len()];
    for (card, first) in cards.into_iter().zip(firsts) {
        groups[first].push(card);
    }

    let mut merged = Vec::new();
    for like in groups {
        if like.len() < MIN_LIKE_CARDS {
            merged.extend(like);
        } else {
            let headline = say!("{}; the same goes for {} more", &like[0].headline, like.len() - 1);
            let mut findings = Vec::with_capacity(like.iter().map(|card| card.findings.len()).sum());
            findings.extend(like.into_iter().flat_map(|card| card.findings));
            merged.push(Card { headline, findings });
        }
    }
    merged
}
