//! A card's headline: the worst that happens, and the cause of it.

use crate::sealed::model::{Sentence, count, say};
use crate::sealed::rules::{CardRole, Finding};

/// The cause comes first in `findings`. `None` when there are none.
pub(super) fn headline(findings: &[Finding]) -> Option<Sentence> {
    let (cause, others) = findings.split_first()?;
    if let Some(hazard) = worse_than(cause, others) {
        return Some(of_hazard(hazard, cause));
    }
    let followers = findings.iter().filter(|finding| finding.is_follower()).count();
    if followers == 0 {
        return Some(cause.title());
    }
    let along = count(followers, "other resource", "other resources");
    Some(cause.title_under(&say!("{}, and {} with it", &cause.headline, along)))
}

/// The worst hazard, unless the cause itself says as much.
fn worse_than<'a>(cause: &Finding, others: &'a [Finding]) -> Option<&'a Finding> {
    let hazards = others.iter().filter(|finding| finding.is_hazard());
    let worst = hazards.min_by_key(|hazard| {
        (hazard.outcome, hazard.severity, hazard.role() == CardRole::Insight, hazard.confidence)
    })?;
    if cause.outcome.is_some() && cause.outcome <= worst.outcome { None } else { Some(worst) }
}

fn of_hazard(hazard: &Finding, cause: &Finding) -> Sentence {
    let is_its_own_cause = hazard.is_cause() && hazard.pairs.is_empty();
    let says_more_than_a_removal = cause.role() == CardRole::Removal && !hazard.because.is_empty();
    let has_same_subject = matches!(&hazard.resources[..], [only] if cause.resources.contains(only));
    if !cause.is_cause() || is_its_own_cause || says_more_than_a_removal {
        hazard.title()
    } else if has_same_subject {
        cause.title_under(&hazard.headline)
    } else {
        say!("{}, because {}", &hazard.headline, with_subject(cause))
    }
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
