//! Puts each finding on the card of its first cause, and ranks the cards.

use foldhash::HashMap;

use crate::model::{Quote, Sentence, count, say};
use crate::rules::{self, CardRole, Finding, Outcome, Severity};
use crate::sort::Sort;

/// This many cards that say the same about different resources become one.
const MIN_LIKE_CARDS: usize = 3;
/// A cascade names its first cause directly, so only a few findings stand between it and the card.
const MAX_HOPS: usize = 8;

/// One cause with all that follows from it.
#[derive(Debug)]
pub(crate) struct Card {
    /// A clause without a full stop.
    pub(crate) headline: Sentence,
    /// The cause first. Never empty.
    pub(crate) findings: Vec<Finding>,
}

impl Card {
    pub(crate) fn severity(&self) -> Severity {
        self.findings.iter().map(|finding| finding.severity).min().unwrap_or(Severity::Info)
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.findings.iter().filter_map(|finding| finding.outcome).min()
    }
}

impl Finding {
    pub(crate) fn role(&self) -> CardRole {
        rules::find(self.rule).map_or(CardRole::Other, |rule| rule.role)
    }

    pub(crate) fn is_cause(&self) -> bool {
        self.role().is_cause()
    }
}

pub(super) fn group(findings: Vec<Finding>) -> Vec<Card> {
    let heads = heads(&findings);
    let mut groups: Vec<Vec<Finding>> = findings.iter().map(|_| Vec::new()).collect();
    for (place, (finding, head)) in findings.into_iter().zip(heads).enumerate() {
        let at = if place == head { 0 } else { groups[head].len() };
        groups[head].insert(at, finding);
    }
    let cards = groups.into_iter().filter_map(|findings| Some(Card { headline: headline(&findings)?, findings }));
    let mut cards = merge_like(cards.collect());
    cards.order_by_key(|card| {
        let hazard = card.outcome().filter(|outcome| *outcome <= Outcome::Fails);
        let explains = card.findings.iter().any(Finding::is_cause);
        (hazard.unwrap_or(Outcome::NoChanges), card.severity(), !explains, usize::MAX - card.findings.len())
    });
    cards
}

/// For each finding, the place of the one that heads its card.
fn heads(findings: &[Finding]) -> Vec<usize> {
    let mut explained_by = HashMap::<&Quote, usize>::default();
    let causes = findings.iter().enumerate().filter(|(_, finding)| finding.is_cause());
    // A resource that has a cause of its own is not on the card of one that it also follows.
    let (first, following): (Vec<_>, Vec<_>) = causes.partition(|(_, finding)| finding.root.is_none());
    for (place, finding) in first.into_iter().chain(following) {
        for resource in &finding.resources {
            explained_by.entry(resource).or_insert(place);
        }
    }
    let others = findings.iter().enumerate().filter(|(_, finding)| finding.role() == CardRole::Other);
    for (place, resource) in others.filter_map(|(place, finding)| Some((place, finding.resources.first()?))) {
        explained_by.entry(resource).or_insert(place);
    }
    let above = |place: usize| {
        let finding = &findings[place];
        let own =
            finding.resources.first().and_then(|resource| explained_by.get(resource)).filter(|other| **other != place);
        let root = finding.root.as_ref().and_then(|root| explained_by.get(root));
        own.or(root).copied().filter(|other| *other != place)
    };
    let head = |start: usize| {
        let mut trail = std::iter::successors(Some(start), |&place| above(place)).take(MAX_HOPS);
        trail.find(|&place| above(place).is_none()).unwrap_or(start)
    };
    (0..findings.len()).map(head).collect()
}

/// The worst that happens, and the cause of it.
fn headline(findings: &[Finding]) -> Option<Sentence> {
    let cause = findings.first()?;
    let hazards =
        findings.iter().skip(1).filter(|finding| finding.outcome.is_some_and(|outcome| outcome <= Outcome::Fails));
    let worst = hazards
        .min_by_key(|hazard| (hazard.outcome, hazard.severity, hazard.role() == CardRole::Insight, hazard.confidence));
    let worst = worst.filter(|worst| cause.outcome.is_none_or(|own| Some(own) > worst.outcome));
    let followers = findings.iter().filter(|finding| finding.root.is_some() && finding.is_cause()).count();
    Some(match worst {
        Some(hazard) if !cause.is_cause() || hazard.is_cause() && hazard.pairs.is_empty() => hazard.title(),
        Some(hazard) if cause.role() == CardRole::Removal && !hazard.because.is_empty() => hazard.title(),
        Some(hazard)
            if hazard.resources.len() == 1
                && hazard.resources.iter().all(|resource| cause.resources.contains(resource)) =>
        {
            cause.title_under(&hazard.headline)
        }
        Some(hazard) => say!("{}, because {}", &hazard.headline, with_subject(cause)),
        None if followers == 0 => cause.title(),
        None => {
            let along = count(followers, "other resource", "other resources");
            cause.title_under(&say!("{}, and {} with it", &cause.headline, along))
        }
    })
}

/// The reason of a cause, for a sentence that began with another resource.
fn with_subject(cause: &Finding) -> Sentence {
    if cause.because.is_empty() {
        cause.headline.clone()
    } else if let Some(named) = cause.because.with_subject(cause.resources.first()) {
        named
    } else if !cause.pairs.is_empty() || cause.role() == CardRole::Removal {
        cause.because.clone()
    } else {
        say!("{}: {}", &cause.headline, &cause.because)
    }
}

fn merge_like(cards: Vec<Card>) -> Vec<Card> {
    let mut kinds = HashMap::default();
    let kind_of: Vec<_> = cards
        .iter()
        .enumerate()
        .map(|(place, card)| {
            let cause = card.findings.first().filter(|cause| !cause.resources.is_empty());
            let advice =
                cause.map(|cause| (cause.rule, &cause.paths, cause.fixes.first().map(|fix| fix.kind), cause.url));
            // A hazard calls for other advice, so only cards with the same ones are alike.
            let mut hazards: Vec<_> =
                card.findings.iter().filter(|found| !found.is_cause()).map(|found| found.rule).collect();
            hazards.order();
            hazards.dedup();
            let sureness = cause.map(|cause| cause.confidence as u8);
            advice.map_or(place, |advice| {
                *kinds.entry((advice, hazards, sureness, card.severity() as u8)).or_insert(place)
            })
        })
        .collect();
    let mut groups: Vec<Vec<Card>> = cards.iter().map(|_| Vec::new()).collect();
    cards.into_iter().zip(kind_of).for_each(|(card, kind)| groups[kind].push(card));
    groups
        .into_iter()
        .flat_map(|like| if like.len() < MIN_LIKE_CARDS { like } else { Vec::from_iter(as_one(like)) })
        .collect()
}

fn as_one(like: Vec<Card>) -> Option<Card> {
    let headline = say!("{}; the same goes for {} more", &like.first()?.headline, like.len() - 1);
    Some(Card { headline, findings: like.into_iter().flat_map(|card| card.findings).collect() })
}
