//! What Pulumi lists among the keys that force a replace, although it is no property.

use crate::sealed::model::{Change, EngineFacts, Likeness, Path, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EngineReason {
    /// `--replace`, or a taint.
    Id,
    Provider,
    ReplaceWith,
    DeletedWith,
    InitError,
}

impl EngineReason {
    /// What one of a change's keys stands for. `None` for a property, even one that is named like a reason.
    pub(super) fn of(change: &Change, key: &Path) -> Option<Self> {
        let reason = match key.as_str() {
            "id" => Self::Id,
            "provider" => Self::Provider,
            "replaceWith" => Self::ReplaceWith,
            "deletedWith" => Self::DeletedWith,
            "#initerror" => Self::InitError,
            _ => return None,
        };
        let is_replace_key = change.replace_keys.iter().any(|listed| listed.as_str() == key.as_str());
        if !is_replace_key || is_property(change, key.as_str()) {
            return None;
        }
        Some(reason)
    }

    pub(super) fn is_given_for(self, change: &Change) -> bool {
        change.replace_keys.iter().any(|key| Self::of(change, key) == Some(self))
    }
}

fn is_property(change: &Change, key: &str) -> bool {
    let Some((old, new)) = change.sides() else { return false };
    match new.engine {
        EngineFacts::Pulumi(_) => Value::compare(old.inputs.get(key), new.inputs.get(key)) == Likeness::Different,
        EngineFacts::Terraform(_) => true,
    }
}
