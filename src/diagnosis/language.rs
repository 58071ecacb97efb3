//! The languages of Pulumi programs.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    #[default]
    TypeScript,
    Python,
    Go,
    CSharp,
    Java,
    Yaml,
}

impl Language {
    pub const ALL: [Self; 6] = [Self::TypeScript, Self::Python, Self::Go, Self::CSharp, Self::Java, Self::Yaml];

    /// The name in flags and reports.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::TypeScript => "TypeScript",
            Self::Python => "Python",
            Self::Go => "Go",
            Self::CSharp => "C#",
            Self::Java => "Java",
            Self::Yaml => "YAML",
        }
    }
}
