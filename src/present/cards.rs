//! Lays out one card: its cause, the hazards in full, and a chain of all that only follows.

use foldhash::HashMap;

use super::Presenter;
use super::wording::{capitalised, clipped};
use crate::model::{Quote, say};
use crate::report::view::{self, ChainLink};
use crate::rules::{Finding, Link, Severity};
use crate::sort::Sort;
use crate::triage::Card;

/// Further findings of one rule are a line each.
const SHOWN_IN_FULL_PER_RULE: usize = 2;
const MAX_ATTACHED: usize = 8;
const MAX_LINKS: usize = 120;
const MAX_DEPTH: usize = 8;
pub(super) const MAX_STEPS: usize = 60;
const MAX_STEPS_OF_ALTERNATIVE: usize = 15;

impl Presenter<'_> {
    pub(super) fn card(self, card: &Card) -> Option<view::Card> {
        let (cause, others) = card.findings.split_first()?;
        let mut others: Vec<_> = others.iter().collect();
        others.order_by_key(|finding| if finding.is_cause() { Severity::Error } else { finding.severity });
        let mut shown = HashMap::default();
        let (attached, listed): (Vec<_>, Vec<_>) = others.into_iter().partition(|finding| {
            let only_follows = finding.rule == cause.rule || finding.is_cause() && finding.root.is_some();
            !only_follows
                && *shown.entry(finding.rule).and_modify(|times| *times += 1).or_insert(0) < SHOWN_IN_FULL_PER_RULE
        });
        let limits = [MAX_STEPS].into_iter().chain(std::iter::repeat(MAX_STEPS_OF_ALTERNATIVE));
        Some(view::Card {
            severity: card.severity().into(),
            headline: capitalised(self.wording.rich(&card.headline)),
            cause: self.finding(cause),
            attached: clipped(attached, MAX_ATTACHED, |finding| self.finding(finding)),
            chain: clipped(in_tree_order(cause, &listed), MAX_LINKS, |(depth, finding)| self.link(depth, finding)),
            fixes: card.fixes().iter().zip(limits).map(|(fix, limit)| self.fix(fix, limit)).collect(),
        })
    }

    fn link(self, depth: usize, finding: &Finding) -> ChainLink {
        let how = match (&finding.link, finding.pairs.first()) {
            (Some(_), Some((_, new))) if depth > 0 => say!("becomes {}", new),
            (Some(Link { upstream, path: Some(path), .. }), _) => say!("through {}, from {}", path, upstream),
            _ if finding.is_cause() && !finding.because.is_empty() => finding.because.clone(),
            _ => finding.title(),
        };
        let resource = finding.resources.first();
        ChainLink {
            depth: depth.min(MAX_DEPTH),
            rule: finding.rule.to_owned(),
            resource: self.wording.resource(resource.unwrap_or(&Quote::resource(""))),
            how: self.wording.rich(&how),
            inferred: finding.link.as_ref().is_some_and(|link| link.inferred),
        }
    }
}

/// Each finding below the one that it follows from, without recursion. Empty when nothing follows the cause.
fn in_tree_order<'a>(cause: &'a Finding, listed: &[&'a Finding]) -> Vec<(usize, &'a Finding)> {
    let all: Vec<_> = [cause].into_iter().filter(|_| !listed.is_empty()).chain(listed.iter().copied()).collect();
    let causes = all.iter().enumerate().filter(|(place, finding)| *place == 0 || finding.is_cause());
    let places: HashMap<_, _> = causes
        .rev()
        .flat_map(|(place, finding)| finding.resources.iter().map(move |resource| (resource, place)))
        .collect();
    let mut below = vec![Vec::new(); all.len()];
    let mut pending = Vec::new();
    for (place, finding) in all.iter().enumerate().rev() {
        let upstream = finding.link.as_ref().map(|link| &link.upstream).into_iter().chain(&finding.root);
        // A hazard stands below the resource that it is about.
        let upstream = upstream.chain(finding.resources.first().filter(|_| !finding.is_cause()));
        match upstream.filter_map(|resource| places.get(resource)).find(|above| **above != place && place > 0) {
            Some(&above) => below[above].push(place),
            None => pending.push((0, place)),
        }
    }
    let mut ordered = Vec::new();
    while let Some((depth, place)) = pending.pop() {
        ordered.push((depth, all[place]));
        pending.extend(below[place].iter().map(|&next| (depth + 1, next)));
    }
    ordered
}
