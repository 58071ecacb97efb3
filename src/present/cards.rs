//! Lays out one card: its cause, the hazards in full, and a chain of all that only follows.

use foldhash::{HashMap, HashMapExt};

use super::Presenter;
use crate::diagnosis::Severity;
use crate::report::rich::capitalised;
use crate::report::view::{CardView, ChainLink, Clipped};
use crate::sealed::{Advice, Card, Finding, Link, Quote, Sentence, list, say};

/// Further findings of one rule are a line each.
const SHOWN_IN_FULL_PER_RULE: usize = 2;
const MAX_ATTACHED: usize = 8;
const MAX_LINKS: usize = 120;
const MAX_DEPTH: usize = 8;

impl Presenter<'_> {
    pub(super) fn card(self, card: &Card, mut advice: Vec<Advice<'_>>) -> Option<CardView> {
        let (cause, others) = card.findings.split_first()?;
        let mut others: Vec<_> = others.iter().collect();
        others.sort_by_key(|finding| if finding.is_cause() { Severity::Error } else { finding.severity });

        let (mut attached, mut listed) = (Vec::<&Finding>::new(), Vec::new());
        for finding in others {
            let only_follows = finding.rule == cause.rule || finding.is_follower();
            if only_follows
                || attached.iter().filter(|shown| shown.rule == finding.rule).count() >= SHOWN_IN_FULL_PER_RULE
            {
                listed.push(finding);
            } else {
                attached.push(finding);
            }
        }

        let further: Vec<_> = advice.extract_if(advice.len().min(1).., |advice| advice.is_needed).collect();
        if let Some(Advice { fix, .. }) = advice.first_mut()
            && !further.is_empty()
        {
            let titles = list(further.iter().map(|advice| say!("“{}”", &advice.fix.title)));
            fix.caution = fix.caution.clone().then(say!("This alone is not enough: the plan also has {}.", titles));
        }
        let fixes = advice.into_iter().map(|advice| advice.fix.checked_before_deploy().convert(&mut self.masking()));
        Some(CardView {
            severity: card.severity(),
            headline: capitalised(self.wording.rich(&card.headline)),
            also_in: Clipped::default(),
            is_repeat: false,
            acceptable: Vec::new(),
            cause: cause.convert(&mut self.masking()),
            attached: Clipped::new(attached, MAX_ATTACHED, |finding| finding.convert(&mut self.masking())),
            chain: Clipped::new(in_tree_order(cause, listed), MAX_LINKS, |(depth, finding)| self.link(depth, finding)),
            digest: None,
            fixes: fixes.collect(),
        })
    }

    fn link(self, depth: usize, finding: &Finding) -> ChainLink {
        ChainLink {
            depth: depth.min(MAX_DEPTH),
            rule: finding.rule.to_string(),
            resource: finding.resources.first().map(|resource| self.wording.resource(resource)).unwrap_or_default(),
            how: self.wording.rich(&how_it_follows(depth, finding)),
            inferred: finding.link.as_ref().is_some_and(|link| link.inferred),
        }
    }
}

fn how_it_follows(depth: usize, finding: &Finding) -> Sentence {
    if depth > 0
        && finding.link.is_some()
        && let Some((_, new)) = finding.pairs.first()
    {
        say!("becomes {}", new)
    } else if let Some(Link { upstream, path: Some(path), .. }) = finding.link.as_deref() {
        say!("through {}, from {}", path, upstream)
    } else if finding.is_cause() && !finding.because.is_empty() {
        finding.because.clone()
    } else {
        finding.title()
    }
}

/// Each finding with its depth, below the one that it follows from. Empty when nothing follows the cause.
fn in_tree_order<'a>(cause: &'a Finding, mut findings: Vec<&'a Finding>) -> Vec<(usize, &'a Finding)> {
    if findings.is_empty() {
        return Vec::new();
    }
    findings.insert(0, cause);
    let mut explained_at = HashMap::with_capacity(findings.len());
    for (place, finding) in findings.iter().enumerate() {
        if place == 0 || finding.is_cause() {
            for resource in &finding.resources {
                explained_at.entry(resource).or_insert(place);
            }
        }
    }

    // Filled backwards, since both are read as stacks.
    let mut below = vec![Vec::new(); findings.len()];
    let mut pending = Vec::new();
    for (place, finding) in findings.iter().enumerate().rev() {
        let above = stands_below(finding).filter_map(|resource| explained_at.get(resource)).find(|&&at| at != place);
        match above {
            Some(&above) if place > 0 => below[above].push(place),
            _ => pending.push((0, place)),
        }
    }

    let mut ordered = Vec::new();
    while let Some((depth, place)) = pending.pop() {
        ordered.push((depth, findings[place]));
        pending.extend(below[place].iter().map(|&next| (depth + 1, next)));
    }
    ordered
}

/// The resources that a finding may stand below, nearest first. A hazard stands below the one that it is about.
fn stands_below(finding: &Finding) -> impl Iterator<Item = &Quote> {
    let upstream = finding.link.as_ref().map(|link| &link.upstream);
    let subject = if finding.is_cause() { None } else { finding.resources.first() };
    [upstream, finding.root.as_ref(), subject].into_iter().flatten()
}
