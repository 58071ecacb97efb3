//! One line of the list of all changes.

use std::slice;

use serde::{Deserialize, Serialize};

use super::{Action, Convert, Diff, Form, Portable, ReplaceOrder, RowRole};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable")]
pub struct ChangeSummary<F: Form> {
    #[serde(default)]
    pub resource: F::Resource,
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<ReplaceOrder>,
    #[serde(flatten)]
    pub diff: Diff<F>,
}

impl<A: Form> ChangeSummary<A> {
    pub fn paths(&self, role: RowRole) -> impl Iterator<Item = &A::Quote> {
        self.diff.rows.iter().filter(move |row| row.role == role).map(|row| &row.path)
    }

    pub fn convert<B: Form>(&self, to: &mut impl Convert<A, B>) -> ChangeSummary<B> {
        to.enter(slice::from_ref(&self.resource));
        let resource = to.resource(&self.resource);
        ChangeSummary { resource, action: self.action, order: self.order, diff: self.diff.convert(to) }
    }
}
