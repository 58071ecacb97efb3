//! What a run does to a resource. The names are promised in the report.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    Replace,
    Delete,
    /// Deletes a pending-delete or deposed copy.
    DeleteLeftover,
    Update,
    Create,
    Import,
    /// Leaves the state while the object stays: Terraform's `forget`, Pulumi's `discard`.
    Forget,
    /// A `.get()`, or a data source that is read during apply.
    Read,
    /// Unchanged, though an alias or `moved` block may have given it a new address.
    Keep,
}

impl Action {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn removes(self) -> bool {
        matches!(self, Self::Replace | Self::Delete | Self::DeleteLeftover)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ReplaceOrder {
    CreateFirst,
    DeleteFirst,
}

impl ReplaceOrder {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
