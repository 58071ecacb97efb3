//! The two sides of a printed diff.

use crate::sealed::model::{FileText, Value};

#[derive(Clone, Copy, Default)]
pub(super) struct OldAndNew<T> {
    pub(super) old: T,
    pub(super) new: T,
}

/// `None` on a side that lacks the value.
pub(super) type PrintedValue = OldAndNew<Option<Value>>;

/// The members of a map, or the items of a list, as they are read.
pub(super) type PrintedMembers = OldAndNew<Vec<(FileText, Value)>>;

impl<T> OldAndNew<T> {
    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> OldAndNew<U> {
        OldAndNew { old: convert(self.old), new: convert(self.new) }
    }
}

impl PrintedMembers {
    pub(super) fn push(&mut self, key: FileText, value: PrintedValue) {
        if let Some(old) = value.old {
            self.old.push((key.clone(), old));
        }
        if let Some(new) = value.new {
            self.new.push((key, new));
        }
    }

    pub(super) fn into_maps(self) -> PrintedValue {
        self.map(|members| Some(Value::Map(members.into_iter().collect())))
    }

    pub(super) fn into_lists(self) -> PrintedValue {
        self.map(|members| Some(Value::List(members.into_iter().map(|(_, item)| item).collect())))
    }
}
