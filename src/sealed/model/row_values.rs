//! The old and the new value in a row of a diff.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Datum, FileText, Path, Resource, Value};
use crate::diagnosis::Sides;

#[derive(Clone, Debug)]
pub(crate) struct RowValues(Source);

#[derive(Clone, Debug)]
enum Source {
    Given(Box<Sides<Datum>>),
    /// A refactor has thousands of such rows, of which few are ever shown.
    Input {
        owners: InputOwners,
        key: FileText,
    },
}

/// An old and a new resource, with no more than is needed to show their inputs.
#[derive(Clone, Debug)]
pub(crate) struct InputOwners(Rc<[Resource; 2]>);

impl InputOwners {
    pub(crate) fn new(old: &Resource, new: &Resource) -> Self {
        Self(Rc::new([old, new].map(|owner| Resource {
            inputs: owner.inputs.clone(),
            outputs: owner.outputs.clone(),
            ..Resource::new(owner.address.clone(), owner.kind.clone(), owner.engine.clone())
        })))
    }

    /// Of the top-level input that both have under `key`.
    pub(crate) fn values(&self, key: &FileText) -> RowValues {
        RowValues(Source::Input { owners: self.clone(), key: key.clone() })
    }
}

impl RowValues {
    /// `owners` are the old and the new resource, or the one that both values are of.
    pub(crate) fn new(owners: &[&Resource], path: &Path, before: Option<&Value>, after: Option<&Value>) -> Self {
        sides(owners, path, before, after).into()
    }

    pub(crate) fn get(&self) -> Cow<'_, Sides<Datum>> {
        match &self.0 {
            Source::Given(sides) => Cow::Borrowed(sides),
            Source::Input { owners, key } => {
                let [old, new] = &*owners.0;
                Cow::Owned(sides(&[old, new], &Path::key(key), old.inputs.get(key), new.inputs.get(key)))
            }
        }
    }
}

fn sides(owners: &[&Resource], path: &Path, before: Option<&Value>, after: Option<&Value>) -> Sides<Datum> {
    // A table names the properties that change, and shows no value.
    let or_withheld = |datum, owner: Option<&&Resource>, value: Option<&Value>| {
        let is_shown = value.is_some() || owner.is_none_or(|it| it.inputs.is_known() || it.outputs.is_known());
        if is_shown { datum } else { Datum::Withheld }
    };
    let (old, new) = Datum::pair(owners, path, before, after);
    Sides { before: or_withheld(old, owners.first(), before), after: or_withheld(new, owners.last(), after) }
}

impl From<Sides<Datum>> for RowValues {
    fn from(sides: Sides<Datum>) -> Self {
        Self(Source::Given(Box::new(sides)))
    }
}

impl PartialEq for RowValues {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}
