//! What became of a finding between two moments.

use serde::{Deserialize, Serialize};

/// Work that is left comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fate {
    Remaining,
    New,
    /// The later files cannot show whether it is gone.
    Unchecked,
    Cleared,
}

impl Fate {
    pub const ALL: [Self; 4] = [Self::Remaining, Self::New, Self::Unchecked, Self::Cleared];

    pub fn label(self) -> &'static str {
        match self {
            Self::Remaining => "remaining",
            Self::New => "new",
            Self::Unchecked => "unchecked",
            Self::Cleared => "cleared",
        }
    }
}
