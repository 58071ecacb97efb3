//! Tells the JSON documents of Terraform and OpenTofu apart.

use serde::Deserialize;

use super::refusals;
use crate::sealed::input::json::{self, BorrowedText, Json, RawField};
use crate::sealed::input::reading::{FileFault, Refusal};
use crate::sealed::model::FileKind;

/// A value with none of these is not worth parsing.
const TELLING_KEYS: [&str; 6] =
    ["format_version", "resource_changes", "lineage", "serial", "encrypted_data", "backend"];
/// The newest `version` of a stored state.
const NEWEST_STATE_VERSION: u64 = 4;
/// The newest major `format_version` of what `show -json` prints.
const NEWEST_FORMAT_MAJOR: u64 = 1;

pub(crate) struct TerraformDocument<'a> {
    pub(crate) kind: FileKind,
    pub(crate) json: &'a Json,
    /// Its sections, or why it is no plan or state that can be read.
    pub(crate) top_level: Result<TopLevel<'a>, Refusal>,
}

/// The top-level keys of every kind of document.
#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(crate) struct TopLevel<'a> {
    pub(crate) format_version: RawField<'a>,
    pub(crate) terraform_version: Option<BorrowedText<'a>>,
    pub(crate) variables: RawField<'a>,
    pub(crate) planned_values: RawField<'a>,
    pub(crate) resource_drift: RawField<'a>,
    pub(crate) resource_changes: RawField<'a>,
    pub(crate) output_changes: RawField<'a>,
    pub(crate) deferred_changes: RawField<'a>,
    pub(crate) action_invocations: RawField<'a>,
    pub(crate) prior_state: RawField<'a>,
    pub(crate) configuration: RawField<'a>,
    pub(crate) errored: Option<bool>,
    pub(crate) complete: Option<bool>,
    pub(crate) values: RawField<'a>,
    pub(crate) version: RawField<'a>,
    pub(crate) lineage: Option<BorrowedText<'a>>,
    pub(crate) serial: RawField<'a>,
    pub(crate) resources: RawField<'a>,
    pub(crate) outputs: RawField<'a>,
    pub(crate) modules: RawField<'a>,
    pub(crate) backend: RawField<'a>,
    pub(crate) encrypted_data: RawField<'a>,
    pub(crate) provider_schemas: RawField<'a>,
    pub(crate) valid: RawField<'a>,
}

pub(super) fn is_stream_message(json: &Json) -> bool {
    json.has("@level")
}

/// `None` when the value is not one of these engines'.
pub(crate) fn document(json: &Json) -> Option<TerraformDocument<'_>> {
    if !json.has_any(&TELLING_KEYS) {
        return None;
    }
    let top: TopLevel = json::parse(&json.text).ok()?;
    let kind = if top.is_plan() { FileKind::TerraformPlan } else { FileKind::TerraformState };
    let refused = |kind, problem| Some(TerraformDocument { kind, json, top_level: Err(problem) });
    if top.encrypted_data.is_some() {
        return match top.lineage {
            Some(_) => refused(kind, FileFault::Unusable.with(refusals::encrypted_state())),
            None => refused(FileKind::TerraformPlan, FileFault::BinaryPlan.with(refusals::encrypted_plan())),
        };
    }
    if top.version.is_some() && top.backend.is_some() {
        return refused(FileKind::Unknown, FileFault::Unrelated.with(refusals::backend_pointer()));
    }
    if !top.is_shown() && !top.is_stored_state() {
        return None;
    }
    if top.provider_schemas.is_some() || top.valid.is_some() {
        return refused(FileKind::Unknown, FileFault::Unrelated.with(refusals::neither_plan_nor_state()));
    }
    // A plan and a shown state begin alike.
    if !json.whole && top.is_shown() && !top.is_plan() && top.values.is_none() {
        return refused(FileKind::TerraformPlan, FileFault::Unusable.with(refusals::cut_off_early()));
    }
    if top.is_too_new() {
        return refused(kind, FileFault::Unusable.with(refusals::newer_format()));
    }
    Some(TerraformDocument { kind, json, top_level: Ok(top) })
}

impl TopLevel<'_> {
    fn is_plan(&self) -> bool {
        [self.planned_values, self.resource_changes, self.configuration, self.variables].iter().any(Option::is_some)
    }

    /// From `show -json`. People cut a plan down to its changes before they pass it on.
    fn is_shown(&self) -> bool {
        self.format_version.is_some() || self.resource_changes.is_some()
    }

    fn is_stored_state(&self) -> bool {
        let has_identity = self.lineage.is_some() || self.serial.is_some();
        let has_content = self.resources.is_some() || self.modules.is_some() || self.terraform_version.is_some();
        self.version.is_some() && has_identity && has_content
    }

    fn is_too_new(&self) -> bool {
        major_version(self.format_version) > Some(NEWEST_FORMAT_MAJOR)
            || major_version(self.version) > Some(NEWEST_STATE_VERSION)
    }
}

/// Of `4` or `"1.2"`.
fn major_version(version: RawField<'_>) -> Option<u64> {
    version?.get().trim_matches('"').split('.').next()?.parse().ok()
}
