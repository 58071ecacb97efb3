//! The bundle: a diagnosis in a form without values. Every later release must open it: add fields, never change one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::repeats::ShortUnit;
use crate::diagnosis::{Diagnosis, FileKind, Form, Portable};

/// A bundle has the lowest version that can hold it, so that earlier releases open all that they can.
pub(super) const OF_ONE_UNIT: u64 = 1;
/// Also of one unit that is so large that it has repeats.
pub(super) const OF_SEVERAL_UNITS: u64 = 2;
pub(super) const LATEST_VERSION: u64 = OF_SEVERAL_UNITS;

/// Bundles without an id have this in `about`, if they have stand-ins.
pub(super) const WITH_STAND_INS: &str = "Names are stand-ins.";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Bundle<'a> {
    pub(super) whyreplace_bundle: u64,
    /// For whoever opens the file in an editor.
    pub(super) about: String,
    /// Ties it to its list of names. Absent when it has no stand-ins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<&'a str>,
    pub(super) written_by: &'static str,
    pub(super) files: Vec<FileKind>,
    #[serde(flatten)]
    pub(super) content: BundleContent<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum BundleContent<'a> {
    OneUnit(&'a Diagnosis<Bundled>),
    /// Worst first.
    SeveralUnits {
        units: &'a [Diagnosis<Bundled>],
    },
    WithRepeats {
        units: Vec<ShortUnit>,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Bundled;

impl Form for Bundled {
    /// As [`text`](super::text) spells it.
    type Text = String;
    type Resource = String;
    type Quote = String;
    type Values = BundledValues;
    type Step = BundledStep;
}

impl Portable for Bundled {}

/// All that is told of two values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct BundledValues {
    pub(super) before: ValueSketch,
    pub(super) after: ValueSketch,
    /// When both are set and can be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) compare: Option<ValueRelation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum ValueSketch {
    Absent,
    Null,
    Empty,
    Unknown,
    Secret,
    Asset,
    #[default]
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ValueRelation {
    Equal,
    CaseOnly,
    Differs,
}

/// What to do, never how it is spelled: code and commands are made anew by the release that reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct BundledStep {
    pub(super) kind: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) with: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) paths: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) text: String,
}
