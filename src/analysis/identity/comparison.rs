//! Sorts the inputs of an old and a new resource into those that match and those that differ.

use std::cell::LazyCell;

use super::candidate::Place;
use super::fingerprint::{Fingerprint, is_unset};
use crate::analysis::naming::generated_name;
use crate::catalog::successor;
use crate::model::pulumi::is_defaulted;
use crate::model::{FileText, Likeness, Resource, Value};

/// A top-level property, with its value on both sides.
pub(crate) type Compared<'a> = (&'a FileText, Option<&'a Value>, Option<&'a Value>);

/// Generated names, and defaults that nobody chose, are in none of the lists.
#[derive(Debug, Default)]
pub(crate) struct Comparison<'a> {
    pub(crate) same: Vec<Compared<'a>>,
    /// Differ only where they spell out the logical name, as a `Name` tag does.
    pub(crate) follow_name: Vec<Compared<'a>>,
    pub(crate) different: Vec<Compared<'a>>,
    /// Set by the program, but not known until the run.
    pub(crate) unknown: Vec<Compared<'a>>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn of(old: &'a Resource, new: &'a Resource) -> Self {
        let mut comparison = Self::default();
        let (Some(before), Some(after)) = (old.inputs.as_map(), new.inputs.as_map()) else { return comparison };
        let successor = (old.kind != new.kind).then(|| successor(&old.kind, &new.kind)).flatten();
        let renamed = successor.map(|successor| successor.renamed).unwrap_or_default();
        let generated = generated_name(new);
        let prints = |by_name: bool| [old, new].map(|side| Fingerprint::new(side, by_name.then(|| Place::of(side))));
        let (exact, named) = (LazyCell::new(|| prints(false)), LazyCell::new(|| prints(true)));
        for (key, before_value, after_value) in before.zip(after) {
            let former = renamed.iter().find(|(_, now)| key == *now).map(|(former, _)| *former);
            let before_value = former.map_or(before_value, |former| before.get(former));
            let chosen = |side: &Resource, value: Option<&Value>| {
                value.is_some_and(|value| !is_unset(side, value)) && !is_defaulted(&side.inputs, key)
            };
            // Terraform's old side holds computed attributes too, and those that only the old type has.
            let computed = new.terraform().is_some()
                && new.is_configured(key) != Some(true)
                && after_value.is_none_or(|value| {
                    value.has_unknown()
                        || matches!(value, Value::List(blocks) if blocks.is_empty())
                        || !chosen(new, after_value) && key == "id"
                });
            if computed
                || generated.as_ref().is_some_and(|name| key == name.as_str())
                || !chosen(old, before_value) && !chosen(new, after_value)
            {
                continue;
            }
            let list = match Value::compare(before_value, after_value) {
                Likeness::Same if new.is_configured(key) == Some(false) && new.terraform().is_some() => continue,
                Likeness::Same => &mut comparison.same,
                _ => {
                    let alike = |[before, after]: &[Fingerprint<'_>; 2]| {
                        before.of_property(key, before_value, after_value)
                            == after.of_property(key, after_value, after_value)
                    };
                    let is_secret = |value: Option<&Value>| matches!(value, Some(Value::Secret(_)));
                    match after_value {
                        _ if is_secret(before_value) || is_secret(after_value) => continue,
                        // Within a Terraform block, an unknown member is most often one that the provider computes.
                        Some(Value::Unknown) => &mut comparison.unknown,
                        Some(value) if alike(&exact) && value.has_unknown() && new.pulumi().is_some() => {
                            &mut comparison.unknown
                        }
                        _ if alike(&exact) => &mut comparison.same,
                        _ if alike(&named) => &mut comparison.follow_name,
                        _ => &mut comparison.different,
                    }
                }
            };
            list.push((key, before_value, after_value));
        }
        comparison
    }

    /// Matches other than tags and labels, which whole stacks share.
    pub(crate) fn telling_matches(&self) -> usize {
        self.same.iter().filter(|(key, ..)| !is_label(key)).count()
    }

    pub(super) fn mostly_matches(&self) -> bool {
        self.different.len() <= self.same.len() + self.follow_name.len()
    }
}

pub(super) fn is_label(key: &str) -> bool {
    ["tags", "labels"].iter().any(|word| key.to_ascii_lowercase().contains(word))
}
