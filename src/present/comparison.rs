//! "Did it work?": which findings cleared, remain or are new once newer files are dropped.

use foldhash::HashSet;

use super::Presenter;
use crate::diagnosis::Severity;
use crate::report::rich::capitalised;
use crate::report::view::{Clipped, Comparison, Rich};

const MAX_LISTED: usize = 30;

/// The numbers of the drops that the run and the state in use came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drops {
    pub(crate) run: Option<u32>,
    pub(crate) state: Option<u32>,
}

/// A finding by its rule and resources, with its headline. All of it is masked.
type Listed = ((String, Vec<String>), Rich);

/// What is kept of a diagnosis to compare the next one with.
pub struct Baseline {
    drops: Drops,
    findings: Vec<Listed>,
    /// The findings that this diagnosis was itself compared with.
    compared_with: Option<Vec<Listed>>,
}

impl Baseline {
    /// The findings to compare with. A log or export that comes after the newer preview keeps the comparison going.
    pub(crate) fn for_drops(self, now: Drops) -> Option<Self> {
        let is_newer = |before: Option<u32>, now| before.is_some() && now > before;
        let replaced =
            is_newer(self.drops.run, now.run) || self.compared_with.is_none() && is_newer(self.drops.state, now.state);
        let withdrawn = now.run < self.drops.run;
        let findings = if replaced { Some(self.findings) } else { self.compared_with.filter(|_| !withdrawn) };
        findings.map(|findings| Self { drops: now, findings, compared_with: None })
    }
}

impl Presenter<'_> {
    pub(crate) fn baseline(self, drops: Drops, earlier: Option<Baseline>) -> Baseline {
        Baseline { drops, findings: self.listed(), compared_with: earlier.map(|earlier| earlier.findings) }
    }

    /// Only a `complete` run can show that a finding is gone.
    pub(crate) fn comparison(self, earlier: &Baseline, complete: bool) -> Comparison {
        let now = self.listed();
        let keys = |findings| -> HashSet<_> { <[Listed]>::iter(findings).map(|(key, _)| key).collect() };
        let (known, still) = (keys(&earlier.findings), keys(&now));
        let (remaining, cleared): (Vec<_>, Vec<_>) =
            earlier.findings.iter().partition(|(key, _)| still.contains(key) || !complete);
        let headlines = |findings: Vec<&Listed>| Clipped::new(findings, MAX_LISTED, |(_, headline)| headline.clone());
        let new = now.iter().filter(|(key, _)| !known.contains(key)).collect();
        Comparison { cleared: headlines(cleared), remaining: headlines(remaining), new: headlines(new) }
    }

    fn listed(self) -> Vec<Listed> {
        let findings = self.diagnosis.cards.iter().flat_map(|card| &card.findings);
        let listed = findings.filter(|finding| finding.severity < Severity::Info).map(|finding| {
            let resources = finding.resources.iter().take(2).map(|resource| self.wording.show(resource).into());
            ((finding.rule.to_string(), resources.collect()), capitalised(self.wording.rich(&finding.title())))
        });
        listed.collect()
    }
}
