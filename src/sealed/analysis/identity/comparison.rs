//! Sorts the inputs of an old and a new resource into those that match and those that differ.

use std::cell::LazyCell;

use super::fingerprint::{Fingerprint, OwnNames, is_unset};
use crate::sealed::analysis::naming::generated_name;
use crate::sealed::catalog::successor;
use crate::sealed::model::pulumi::is_defaulted;
use crate::sealed::model::{FileText, Likeness, Path, Resource, Segment, Value};

/// A top-level property, with its value on both sides.
pub(crate) type Compared<'a> = (&'a FileText, Option<&'a Value>, Option<&'a Value>);

/// Generated names, and defaults that nobody chose, are in none of the lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputComparison<'a> {
    pub(crate) same: Vec<Compared<'a>>,
    /// Differ only where they spell out the logical name, as a `Name` tag does.
    pub(crate) follow_name: Vec<Compared<'a>>,
    pub(crate) different: Vec<Compared<'a>>,
    /// Set by the program, but not known until the run.
    pub(crate) unknown: Vec<Compared<'a>>,
}

impl<'a> InputComparison<'a> {
    pub(crate) fn of(old: &'a Resource, new: &'a Resource) -> Self {
        let mut comparison = Self::default();
        let (Some(old_inputs), Some(new_inputs)) = (old.inputs.as_map(), new.inputs.as_map()) else {
            return comparison;
        };
        let renamed = renamed_inputs(old, new);
        let generated = generated_name(new);
        let exact = LazyCell::new(|| Fingerprints::new(old, new, OwnNames::Kept));
        let without_names = LazyCell::new(|| Fingerprints::new(old, new, OwnNames::Blanked));
        for (key, mut before, after) in old_inputs.zip(new_inputs) {
            if let Some((former_key, _)) = renamed.iter().find(|(_, new_key)| key == *new_key) {
                before = old_inputs.get(former_key);
            }
            let is_generated = generated.as_ref().is_some_and(|name| key == name.as_str());
            let is_chosen = is_chosen(old, key, before) || is_chosen(new, key, after);
            if is_generated || !is_chosen || is_computed(new, key, after) {
                continue;
            }
            let compared = (key, before, after);
            if Value::compare(before, after) == Likeness::Same {
                let is_default = new.terraform().is_some() && new.is_configured(key) == Some(false);
                if !is_default {
                    comparison.same.push(compared);
                }
            } else if is_secret(before) || is_secret(after) {
                continue;
            } else if matches!(after, Some(Value::Unknown)) {
                comparison.unknown.push(compared);
            } else if exact.agree_on(compared) {
                // Within a Terraform block, an unknown member is most often one that the provider computes.
                let is_block = new.terraform().is_some() && !matches!(after, Some(Value::Map(_)));
                let awaits_member = !is_block && after.is_some_and(Value::has_unknown);
                let list = if awaits_member { &mut comparison.unknown } else { &mut comparison.same };
                list.push(compared);
            } else if without_names.agree_on(compared) {
                comparison.follow_name.push(compared);
            } else {
                comparison.different.push(compared);
            }
        }
        comparison
    }

    /// Matches other than tags and labels, which whole stacks share.
    pub(crate) fn telling_matches(&self) -> usize {
        self.same.iter().filter(|(key, ..)| !is_label(key)).count()
    }

    /// Whether no value differs, as far as the new ones are known.
    pub(crate) fn is_equal(&self) -> bool {
        self.different.is_empty() && self.follow_name.is_empty()
    }

    pub(crate) fn mostly_matches(&self) -> bool {
        self.different.len() <= self.same.len() + self.follow_name.len()
    }

    /// How many values differ, where each member of a map is one.
    pub(super) fn distance(&self) -> usize {
        let count = |&(_, before, after): &Compared<'_>| {
            let Some((Value::Map(before), Value::Map(after))) = before.zip(after) else { return 1 };
            let members = before.zip(after).filter(|(_, old, new)| Value::compare(*old, *new) == Likeness::Different);
            members.count().max(1)
        };
        self.different.iter().map(count).sum()
    }

    /// Most inputs match, or the one that there is was edited.
    pub(super) fn allows_for_one_edit(&self) -> bool {
        self.mostly_matches() || self.distance() == 1
    }
}

struct Fingerprints<'a> {
    old: Fingerprint<'a>,
    new: Fingerprint<'a>,
}

impl<'a> Fingerprints<'a> {
    fn new(old: &'a Resource, new: &'a Resource, names: OwnNames) -> Self {
        Self { old: Fingerprint::new(old, names), new: Fingerprint::new(new, names) }
    }

    /// Whether the values are equal wherever the new one is known.
    fn agree_on(&self, (key, before, after): Compared<'_>) -> bool {
        // Tags are many, and the few that differ are enough to say no.
        if let Some((old @ Value::Map(old_members), new @ Value::Map(new_members))) = before.zip(after) {
            let disagree = |(key, before, after): Compared<'_>| {
                Value::compare(before, after) == Likeness::Different
                    && !is_defaulted(old, key)
                    && !is_defaulted(new, key)
                    && self.old.of_property(key, before, after) != self.new.of_property(key, after, after)
            };
            if old_members.zip(new_members).any(disagree) {
                return false;
            }
        }
        self.old.of_property(key, before, after) == self.new.of_property(key, after, after)
    }
}

/// The old and the new key of each input that has another name in the new type.
fn renamed_inputs(old: &Resource, new: &Resource) -> Vec<(&'static str, &'static str)> {
    if old.kind == new.kind {
        return Vec::new();
    }
    successor(&old.kind, &new.kind).map(|successor| successor.renamed).unwrap_or_default()
}

/// What the old resource calls an input of the new one.
pub(crate) fn former_path(old: &Resource, new: &Resource, path: &Path) -> Path {
    match renamed_inputs(old, new).into_iter().find(|(_, new_key)| *new_key == path.root()) {
        Some((old_key, _)) => {
            [Segment::Key(old_key.into())].into_iter().chain(path.segments().iter().skip(1).cloned()).collect()
        }
        None => path.clone(),
    }
}

fn is_chosen(resource: &Resource, key: &str, value: Option<&Value>) -> bool {
    value.is_some_and(|value| !is_unset(resource, value)) && !is_defaulted(&resource.inputs, key)
}

/// Terraform's old side holds computed attributes too, and those that only the old type has.
fn is_computed(new: &Resource, key: &str, after: Option<&Value>) -> bool {
    if new.terraform().is_none() || new.is_configured(key) == Some(true) {
        return false;
    }
    let Some(value) = after else { return true };
    let has_no_blocks = matches!(value, Value::List(blocks) if blocks.is_empty());
    let is_blank_id = key == "id" && !is_chosen(new, key, after);
    value.has_unknown() || has_no_blocks || is_blank_id
}

fn is_secret(value: Option<&Value>) -> bool {
    matches!(value, Some(Value::Secret(_)))
}

pub(super) fn is_label(key: &str) -> bool {
    let has = |word: &str| key.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    has("tags") || has("labels")
}
