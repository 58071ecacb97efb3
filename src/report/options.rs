//! How a diagnosis is to be shown.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
        self.names().0
    }

    pub fn label(self) -> &'static str {
        self.names().1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.name() == name)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::TypeScript => ("typescript", "TypeScript"),
            Self::Python => ("python", "Python"),
            Self::Go => ("go", "Go"),
            Self::CSharp => ("csharp", "C#"),
            Self::Java => ("java", "Java"),
            Self::Yaml => ("yaml", "YAML"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    #[default]
    Posix,
    PowerShell,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// `None` guesses it from the files.
    pub language: Option<Language>,
    pub shell: Shell,
}
