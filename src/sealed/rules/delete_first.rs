//! The fix that turns a replace around, so that the old object is gone before the new one is made.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::Evidence;
use super::evidence::{MAX_NAMED, listing};
use crate::sealed::analysis::Facts;
use crate::sealed::catalog::{Stake, stored_data};
use crate::sealed::fix::{Fix, FixKind, ResourceOption, Risk, Step};
use crate::sealed::model::{Engine, FileText, Resource, Role, count, say};

pub(super) struct DeleteFirst<'a> {
    new: &'a Resource,
    /// Whether to warn that its own data goes.
    loses_data: bool,
    /// The dependents that Pulumi may delete beforehand.
    along: Vec<&'a Resource>,
}

impl<'a> DeleteFirst<'a> {
    pub(super) fn of(facts: &Facts<'a>, new: &'a Resource) -> Self {
        let along = match facts.stack.engine {
            Engine::Pulumi => fed_by(facts, new),
            Engine::Terraform | Engine::OpenTofu => Vec::new(),
        };
        Self { new, loses_data: false, along }
    }

    pub(super) fn losing_data(self) -> Self {
        Self { loses_data: true, ..self }
    }

    pub(super) fn evidence(&self) -> Option<Evidence> {
        listing("Deleting it first can take these along", self.along.iter().map(|entry| entry.quote()))
    }

    pub(super) fn fix(&self, engine: Engine) -> Fix {
        let store = self.along.iter().find(|entry| holds_data(entry));
        let risk = if self.loses_data || store.is_some() { Risk::Destructive } else { Risk::Downtime };
        let mut fix = Fix::new(FixKind::DeleteBeforeReplace, risk, say!("Delete the old {} first", self.new.quote()))
            .step(Step::option(self.new, ResourceOption::DeleteBeforeReplace))
            .caution("It does not exist between the delete and the end of the create.")
            .expect(say!("The {} still replaces it, now deleting first.", engine.preview_word()));
        if self.loses_data {
            fix = fix.caution("Its data is deleted with it.");
        }
        if !self.along.is_empty() {
            let number = if self.along.len() < MAX_NAMED {
                count(self.along.len(), "resource", "resources")
            } else {
                say!("many resources")
            };
            fix = fix.caution(say!(
                "Its outputs feed {}, and any that would be replaced because of that is deleted beforehand too.",
                number
            ));
        }
        if let Some(store) = store {
            fix = fix.caution(say!("One of them, {}, holds data.", store.quote()));
        }
        if engine != Engine::Pulumi {
            fix = fix.caution("Every resource that depends on it must drop `create_before_destroy` too.");
        }
        fix
    }
}

pub(super) fn holds_data(resource: &Resource) -> bool {
    stored_data(&resource.kind).is_some_and(|data| data.stake == Stake::High)
}

/// The entries whose inputs come from `root`, directly or not, nearest first.
fn fed_by<'a>(facts: &Facts<'a>, root: &Resource) -> Vec<&'a Resource> {
    let mut found = Vec::new();
    let mut seen = HashSet::from_iter([root.address.as_str()]);
    let mut sources = VecDeque::from([&root.address]);
    while let Some(source) = sources.pop_front() {
        for &entry in facts.inventory.dependents(source) {
            if found.len() == MAX_NAMED {
                return found;
            }
            if entry.role == Role::Managed && takes_input_from(entry, source) && seen.insert(&entry.address) {
                found.push(entry);
                sources.push_back(&entry.address);
            }
        }
    }
    found
}

/// A plain `dependsOn` takes nothing along. Where the files do not tell the two apart, assumes the worse.
fn takes_input_from(entry: &Resource, source: &FileText) -> bool {
    let Some(dependencies) = &entry.property_dependencies else { return true };
    dependencies.iter().any(|dependency| dependency.sources.contains(source))
}
