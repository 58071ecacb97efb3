//! An error or a warning, as preview documents and diagnostic, policy and error events all write it.

use serde::Deserialize;

use super::gaps;
use super::phase::CommandPhase;
use super::wire::{SharedText, filled};
use crate::sealed::input::read::message;
use crate::sealed::model::Failure;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Diagnostic {
    #[serde(alias = "resourceUrn", alias = "resource_urn")]
    urn: Option<SharedText>,
    #[serde(alias = "error")]
    message: Option<SharedText>,
    severity: Option<SharedText>,
    #[serde(alias = "enforcement_level")]
    enforcement_level: Option<SharedText>,
}

impl Diagnostic {
    pub(super) fn add_to(self, phase: &mut CommandPhase) {
        let level = filled(self.enforcement_level).or(filled(self.severity));
        let text = filled(self.message).unwrap_or_default();
        let failure = || Failure { resource: filled(self.urn), message: message::tidy(&text), ..Failure::default() };
        match level.as_deref() {
            None | Some("error" | "mandatory") => phase.failures.push(failure()),
            Some("warning") if message::is_forecast(&text) => phase.forecasts.push(failure()),
            Some("warning") if text.contains("inputs that are not known during preview") => {
                phase.gaps.push(gaps::unknown_provider_settings());
            }
            Some(_) => {}
        }
    }
}
