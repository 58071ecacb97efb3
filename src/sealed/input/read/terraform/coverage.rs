//! How much of the configuration a plan speaks for.

use foldhash::HashSet;

use super::gaps;
use crate::sealed::input::recognise::TopLevel;
use crate::sealed::model::{Change, Completeness, Gap, Resource, Role};

#[derive(Clone, Copy)]
pub(super) enum Coverage {
    Whole,
    Errored,
    CutOff,
    Deferring,
    HasUnknownActions,
    LacksChangeList,
    RefreshOnly,
    Targeted,
}

impl Coverage {
    /// `None` when the plan holds no run.
    pub(super) fn completeness(self) -> Option<Completeness> {
        match self {
            Self::Whole => Some(Completeness::Complete),
            Self::Errored => Some(Completeness::Failed),
            Self::CutOff | Self::Deferring | Self::HasUnknownActions | Self::LacksChangeList | Self::Targeted => {
                Some(Completeness::Partial)
            }
            Self::RefreshOnly => None,
        }
    }

    pub(super) fn gap(self) -> Option<Gap> {
        match self {
            Self::Whole | Self::Errored | Self::CutOff | Self::Deferring => None,
            Self::HasUnknownActions => Some(gaps::unknown_action()),
            Self::LacksChangeList => Some(gaps::no_change_list()),
            Self::RefreshOnly => Some(gaps::refresh_only()),
            Self::Targeted => Some(gaps::targeted()),
        }
    }
}

/// A whole plan lists every managed object, changed or not.
pub(super) fn coverage_of(changes: &[Change], resources: &[Resource], document: &TopLevel) -> Coverage {
    let listed: HashSet<&str> = changes.iter().map(|change| change.address.as_str()).collect();
    let leaves_some_out =
        resources.iter().any(|entry| entry.role == Role::Managed && !listed.contains(entry.address.as_str()));
    if !changes.is_empty() {
        let is_targeted = leaves_some_out || document.complete == Some(false);
        return if is_targeted { Coverage::Targeted } else { Coverage::Whole };
    }
    if leaves_some_out {
        return Coverage::RefreshOnly;
    }
    let plans_objects = document.planned_values.is_some_and(|values| values.get().contains("\"managed\""));
    if plans_objects {
        Coverage::LacksChangeList
    } else if document.complete == Some(false) {
        Coverage::Targeted
    } else {
        Coverage::Whole
    }
}
