//! Edits to a Pulumi state.

use crate::sealed::model::{Quote, Sentence, say};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StateEdit {
    /// Put each entry after those that it refers to.
    Reorder,
    /// Drop references to entries that the state lacks.
    DropDanglingReferences,
    /// Make `manifest.magic` match `manifest.version`.
    RestoreMagic,
    ClearPendingOperations,
    /// Give an entry a new URN, and so perhaps a new type or parent, with every reference to it.
    Rewrite {
        old: Quote,
        new: Quote,
        new_parent: Option<Quote>,
    },
    SetProviderVersion {
        provider: Quote,
        version: Quote,
    },
    /// Remove an entry while its object stays, as for the second owner of one object.
    Forget {
        resource: Quote,
    },
}

impl StateEdit {
    /// An order in lower case, without a full stop.
    pub(crate) fn describe(&self) -> Sentence {
        match self {
            Self::Reorder => say!("put each entry after those that it refers to"),
            Self::DropDanglingReferences => say!("drop references to entries that the state lacks"),
            Self::RestoreMagic => say!("make `manifest.magic` match `manifest.version`"),
            Self::ClearPendingOperations => say!("forget the pending operations"),
            Self::Rewrite { old, new, .. } => say!("change the URN of {} to that of {} in the program", old, new),
            Self::SetProviderVersion { provider, version } => {
                say!("set the version of the provider {} to {}", provider, version)
            }
            Self::Forget { resource } => say!("remove the entry of {} and leave its object in place", resource),
        }
    }

    /// Whether the state still records every object, and every unfinished operation, afterwards.
    pub(crate) fn is_lossless(&self) -> bool {
        !matches!(self, Self::ClearPendingOperations | Self::Forget { .. })
    }
}
