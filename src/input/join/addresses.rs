//! Text shortens types and leaves out URNs. The other files often have them whole.

use foldhash::{HashMap, HashSet};

use crate::catalog::Catalog;
use crate::input::Part;
use crate::input::pulumi::bare;
use crate::model::pulumi::Urn;
use crate::model::{Action, Failure, FileText, Progress, Resource};

/// As Pulumi shows a type: `aws:s3/bucket:Bucket` is `aws:s3:Bucket`.
pub(in crate::input) fn short_type(kind: &str) -> String {
    let shortened = kind.rsplit_once(':').and_then(|(head, name)| {
        let (module, file) = head.rsplit_once('/')?;
        file.eq_ignore_ascii_case(name).then(|| [module, name].join(":"))
    });
    shortened.unwrap_or_else(|| kind.to_owned())
}

/// The whole form of a shortened type, if the catalog has it.
fn catalogued_type(short: &str) -> String {
    let whole = short.rsplit_once(':').and_then(|(module, name)| {
        let (first, rest) = name.split_at_checked(1)?;
        Some([module, "/", &first.to_ascii_lowercase(), rest, ":", name].concat())
    });
    whole.filter(|whole| Catalog::span(whole, None).is_some()).unwrap_or_else(|| short.to_owned())
}

/// Where a URN was seen. A failure is looked for in this order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seen {
    Failing,
    Changing,
    Stored,
    Created,
    /// In an error message.
    Named,
    Guessed,
}

#[derive(Default)]
struct Index {
    /// By shortened type and name. `None` when two URNs fit: children of different parents can share both.
    urns: HashMap<(String, FileText, Seen), Option<FileText>>,
    whole_types: HashMap<String, FileText>,
    /// Any URN that is not a guess, for its stack and project.
    sample: Option<FileText>,
}

pub(super) fn resolve(parts: &mut [Part]) {
    let is_loose = |failure: &Failure| failure.resource.is_none() && failure.name.is_some();
    if parts.iter().all(|part| part.guessed.is_empty() && !part.reading.failures.iter().any(is_loose)) {
        return;
    }
    let mut index = Index::default();
    parts.iter().for_each(|part| index.add_part(part));
    for part in parts.iter_mut() {
        index.mend_guesses(part);
    }
    for failure in parts.iter_mut().flat_map(|part| &mut part.reading.failures).filter(|failure| is_loose(failure)) {
        let order = [Seen::Failing, Seen::Changing, Seen::Stored, Seen::Named, Seen::Guessed];
        failure.resource =
            failure.kind.as_ref().zip(failure.name.as_ref()).and_then(|(kind, name)| index.find(kind, name, &order));
    }
}

impl Index {
    fn add_part(&mut self, part: &Part) {
        for resource in part.reading.state.iter().flat_map(|state| &state.resources) {
            self.add(&resource.address, Seen::Stored);
        }
        for failure in &part.reading.failures {
            let seen = if failure.message.starts_with("creating ") { Seen::Created } else { Seen::Named };
            failure.resource.iter().for_each(|address| self.add(address, seen));
        }
        let changes = part.reading.run.iter().flat_map(|run| run.changes.iter().chain(&run.unlisted));
        for change in changes.filter(|change| !part.guessed.contains(&change.address)) {
            self.add(&change.address, if change.old.is_some() { Seen::Stored } else { Seen::Created });
            if change.action != Action::Keep {
                self.add(&change.address, Seen::Changing);
            }
            if change.progress == Progress::Failed {
                self.add(&change.address, Seen::Failing);
            }
        }
    }

    fn add(&mut self, address: &FileText, seen: Seen) {
        let Some(urn) = Urn::parse(address) else { return };
        let short = short_type(urn.kind);
        if seen != Seen::Guessed {
            self.sample.get_or_insert_with(|| address.clone());
            self.whole_types.entry(short.clone()).or_insert_with(|| address.share(urn.kind));
        }
        let known = self.urns.entry((short, address.share(urn.name), seen)).or_insert_with(|| Some(address.clone()));
        known.take_if(|known| known != address);
    }

    /// The first place that has this type and name decides, even when it cannot tell which of two is meant.
    fn find(&self, kind: &str, name: &FileText, order: &[Seen]) -> Option<FileText> {
        order.iter().find_map(|&seen| self.urns.get(&(short_type(kind), name.clone(), seen)))?.clone()
    }

    fn mend_guesses(&mut self, part: &mut Part) {
        let guessed: HashSet<_> = std::mem::take(&mut part.guessed);
        let changes = part.reading.run.iter_mut().flat_map(|run| run.changes.iter_mut().chain(&mut run.unlisted));
        for change in changes.filter(|change| guessed.contains(&change.address)) {
            let seen = if change.old.is_some() { Seen::Stored } else { Seen::Created };
            let known = self.known(&change.address, seen);
            if known.is_some() && change.progress == Progress::Failed {
                known.iter().for_each(|address| self.add(address, Seen::Failing));
            }
            change.address = known.clone().unwrap_or_else(|| self.improve(&change.address));
            change.old.iter_mut().chain(&mut change.new).for_each(|side| readdress(side, &change.address));
            if known.is_none() && change.action != Action::Keep {
                let seen = if change.progress == Progress::Failed { Seen::Failing } else { Seen::Guessed };
                self.add(&change.address, seen);
            }
        }
        let drifts = part.reading.refresh.iter_mut().flat_map(|refresh| &mut refresh.drifts);
        for drift in drifts.filter(|drift| guessed.contains(&drift.stored.address)) {
            let guess = &drift.stored.address;
            let address = self.known(guess, Seen::Stored).unwrap_or_else(|| self.improve(guess));
            drift.found.iter_mut().chain([&mut drift.stored]).for_each(|side| readdress(side, &address));
        }
    }

    fn known(&self, guess: &FileText, seen: Seen) -> Option<FileText> {
        let urn = Urn::parse(guess)?;
        self.find(urn.kind, &guess.share(urn.name), &[seen, if seen == Seen::Stored { Seen::Named } else { seen }])
    }

    /// No file has this resource, but they may have its type, stack and project.
    fn improve(&self, guess: &FileText) -> FileText {
        let Some(mut urn) = Urn::parse(guess) else { return guess.clone() };
        let whole = |kind| self.whole_types.get(kind).map_or_else(|| catalogued_type(kind), |whole| whole.to_string());
        let ancestors = urn.ancestors.split('$').map(whole).collect::<Vec<_>>().join("$");
        let kind = whole(urn.kind);
        (urn.kind, urn.ancestors) = (&kind, &ancestors);
        if let Some(sample) = self.sample.as_deref().and_then(Urn::parse) {
            urn.stack = if urn.stack == super::SOME_STACK { sample.stack } else { urn.stack };
            urn.project = if urn.project == super::SOME_PROJECT { sample.project } else { urn.project };
        }
        urn.spell().into()
    }
}

fn readdress(resource: &mut Resource, address: &FileText) {
    (resource.address, resource.kind) = (address.clone(), bare(address).kind);
}
