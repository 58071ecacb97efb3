//! Sets of a package's sampled releases.

use std::ops::{BitAnd, BitOr};

/// One bit for each position in [`Package::versions`](super::Package::versions), so the oldest is the lowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Releases(u128);

impl Releases {
    pub(super) const NONE: Self = Self(0);

    /// `None` beyond the most releases that a set can hold.
    pub(super) fn range(first: u32, last: u32) -> Option<Self> {
        let from_first = u128::MAX.checked_shl(first)?;
        let up_to_last = u128::MAX >> (u128::BITS - 1).checked_sub(last)?;
        Some(Self(from_first & up_to_last))
    }

    pub(super) fn only(position: usize) -> Self {
        Self(1 << position)
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(super) fn contains(self, position: usize) -> bool {
        self.overlaps(Self::only(position))
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The newest release of the set, alone.
    pub(super) fn newest(self) -> Self {
        self.0.checked_ilog2().map_or(Self::NONE, |position| Self(1 << position))
    }

    /// The newest release of the set and every release before it.
    pub(super) fn and_earlier(self) -> Self {
        let Self(newest) = self.newest();
        Self(newest | newest.saturating_sub(1))
    }
}

impl BitAnd for Releases {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Releases {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The union.
impl FromIterator<Self> for Releases {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
