//! What a part shows of the unit that it is from, and whether two parts are from one.

use std::cell::OnceCell;

use super::homes::{Home, homes, may_rename_project};
use super::objects::StoredObjects;
use crate::sealed::input::part::Part;
use crate::sealed::model::{Engine, Quote, Sentence, StateFacts, say};

/// Whether two parts are of one unit, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Affinity {
    Other,
    /// Nothing speaks for or against it.
    Unknown,
    /// Something speaks for it, but not enough to let one run take the place of another.
    Likely,
    Same,
}

pub(super) struct Provenance<'a> {
    part: &'a Part,
    homes: OnceCell<Vec<Home<'a>>>,
    may_rename_project: OnceCell<bool>,
    objects: OnceCell<StoredObjects<'a>>,
}

impl<'a> Provenance<'a> {
    pub(super) fn of(part: &'a Part) -> Self {
        Self { part, homes: OnceCell::new(), may_rename_project: OnceCell::new(), objects: OnceCell::new() }
    }

    pub(super) fn homes(&self) -> &[Home<'a>] {
        self.homes.get_or_init(|| homes(&self.part.reading))
    }

    /// What a log calls the unit.
    pub(super) fn label(&self) -> Option<&'a str> {
        self.part.reading.label.as_deref()
    }

    fn lineage(&self) -> Option<&'a str> {
        match &self.part.state()?.engine {
            StateFacts::Terraform(facts) => facts.lineage.as_deref(),
            StateFacts::Pulumi(_) => None,
        }
    }

    fn objects(&self) -> &StoredObjects<'a> {
        self.objects.get_or_init(|| StoredObjects::of(&self.part.reading))
    }

    fn may_rename_project(&self) -> bool {
        *self.may_rename_project.get_or_init(|| may_rename_project(&self.part.reading))
    }

    pub(super) fn is_of_other_engine(&self, other: &Self) -> bool {
        match (self.part.reading.engine, other.part.reading.engine) {
            (Some(own), Some(theirs)) => (own == Engine::Pulumi) != (theirs == Engine::Pulumi),
            _ => false,
        }
    }

    pub(super) fn affinity(&self, other: &Self) -> Affinity {
        let by_label = self.by_label(other);
        if self.is_of_other_engine(other) || by_label == Affinity::Other {
            return Affinity::Other;
        }
        let by_content = match self.part.reading.engine.or(other.part.reading.engine) {
            Some(Engine::Terraform | Engine::OpenTofu) => self.by_objects(other),
            Some(Engine::Pulumi) | None => self.by_home(other),
        };
        // Two repositories can each have a folder of one name.
        if by_content == Affinity::Other { Affinity::Other } else { by_content.max(by_label) }
    }

    fn by_label(&self, other: &Self) -> Affinity {
        let is_in_folder = |of: &Self, label: &str| {
            let mut folders = of.part.file.folder().iter().rev();
            label.rsplit('/').all(|step| folders.next().is_some_and(|folder| folder == step))
        };
        match (self.label(), other.label()) {
            (Some(own), Some(theirs)) if own == theirs => Affinity::Same,
            (Some(_), Some(_)) => Affinity::Other,
            (Some(label), None) if is_in_folder(other, label) => Affinity::Likely,
            (None, Some(label)) if is_in_folder(self, label) => Affinity::Likely,
            _ => Affinity::Unknown,
        }
    }

    fn by_home(&self, other: &Self) -> Affinity {
        let mut affinity = None;
        for own in self.homes() {
            for theirs in other.homes() {
                let of_pair = if own.stack != theirs.stack {
                    Affinity::Other
                } else if own.project.is_none() || theirs.project.is_none() {
                    Affinity::Likely
                } else if own.project == theirs.project {
                    Affinity::Same
                } else if self.may_be_renamed_from(other) || other.may_be_renamed_from(self) {
                    Affinity::Likely
                } else {
                    Affinity::Other
                };
                affinity = affinity.max(Some(of_pair));
            }
        }
        affinity.unwrap_or(Affinity::Unknown)
    }

    fn may_be_renamed_from(&self, stored: &Self) -> bool {
        stored.part.state().is_some() && self.may_rename_project()
    }

    fn by_objects(&self, other: &Self) -> Affinity {
        if let (Some(own), Some(theirs)) = (self.lineage(), other.lineage()) {
            return if own == theirs { Affinity::Same } else { Affinity::Other };
        }
        let (own, theirs) = (self.objects(), other.objects());
        let overlap = own.overlap(theirs);
        // A plan may start from nothing because its state was not found, or replace all that it starts from.
        let are_runs = self.part.run().is_some() && other.part.run().is_some();
        let is_all_new = own.may_all_give_way_to(theirs) || theirs.may_all_give_way_to(own);
        let may_share_nothing = if are_runs {
            own.is_empty() || theirs.is_empty() || is_all_new
        } else {
            own.is_empty() && theirs.is_empty()
        };
        let should_share = own.is_whole && theirs.is_whole && !may_share_nothing;
        match (overlap.shares_an_object, overlap.contradicts) {
            (true, false) => Affinity::Same,
            (true, true) => Affinity::Likely,
            (false, true) => Affinity::Other,
            (false, false) if should_share => Affinity::Other,
            (false, false) => Affinity::Unknown,
        }
    }

    /// Why the two are of different units, as a clause.
    pub(super) fn difference(&self, other: &Self) -> Sentence {
        let (file, other_file) = (&self.part.file.name, &other.part.file.name);
        if self.is_of_other_engine(other) {
            let engine = |of: &Self| of.part.reading.engine.unwrap_or_default().name();
            return say!("{} is from {} and {} from {}", file, engine(self), other_file, engine(other));
        }
        let (Some(own), Some(theirs)) = (self.homes().first(), other.homes().first()) else {
            return say!("{} and {} have no object in common", file, other_file);
        };
        let (what, own, theirs) = match (own.project, theirs.project) {
            (Some(project), Some(other_project)) if own.stack == theirs.stack => ("project", project, other_project),
            _ => ("stack", own.stack, theirs.stack),
        };
        say!("{} is from {} {} and {} from {}", file, what, Quote::name(own), other_file, Quote::name(theirs))
    }
}
