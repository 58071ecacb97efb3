//! A plan, as `show -json` prints it.

use foldhash::HashMap;
use itertools::Itertools;
use semver::Version;

use super::actions::run_of;
use super::config::Configuration;
use super::coverage::{Coverage, coverage_of};
use super::delta::{change, drift};
use super::reader::DocumentReader;
use super::secrets::gather_marked;
use super::trace::Tracer;
use super::values::members;
use super::wire::{Misshapen, PriorState, ResourceChange, section};
use super::{gaps, shown};
use crate::sealed::input::json::RawField;
use crate::sealed::input::reading::Reading;
use crate::sealed::input::recognise::TopLevel;
use crate::sealed::model::terraform::Address;
use crate::sealed::model::{
    Action, Change, Completeness, Detail, Drift, Engine, FileText, Reason, Refresh, Resource, Run, Value, parse_version,
};

/// The first release whose plans have `replace_paths`, and marks for secrets.
const NAMES_FORCING_PATHS: Version = Version::new(0, 15, 4);
/// From this release on, only Terraform writes `complete`.
const ENGINES_DIFFER: Version = Version::new(1, 8, 0);

pub(super) fn read(reader: &mut DocumentReader, document: &TopLevel) -> Result<Reading, Misshapen> {
    let prior: PriorState = section("prior_state", document.prior_state)?;
    let mut resources = shown::resources(reader, prior.values.unwrap_or_default());
    let planned: Vec<ResourceChange> = section("resource_changes", document.resource_changes)?;
    let drifted: Vec<ResourceChange> = section("resource_drift", document.resource_drift)?;
    let listed = planned.len();
    let mut changes = Vec::with_capacity(listed);
    changes.extend(planned.into_iter().filter_map(|planned| change(reader, &planned)));
    let mut drifts: Vec<Drift> = drifted.iter().filter_map(|drifted| drift(reader, drifted)).collect();
    share_with_state(&mut changes, &mut resources);

    let json = reader.parse(document.configuration);
    let mut configuration = Configuration::new(&json);
    configuration.gather_secrets(&reader.parse(document.variables), reader.gatherer);
    gather_output_changes(reader, document);
    if reader.cut_off {
        // Half a configuration would make the rest look removed.
        configuration = Configuration::new(&Value::Null);
    }
    trace(&configuration, &mut resources, &mut drifts, &mut changes);

    let deferred = addresses(reader, document.deferred_changes, "resource_change.address");
    let invoked_actions = addresses(reader, document.action_invocations, "address");
    let coverage = if document.errored == Some(true) {
        Coverage::Errored
    } else if reader.cut_off {
        Coverage::CutOff
    } else if changes.len() < listed {
        Coverage::HasUnknownActions
    } else if !deferred.is_empty() {
        Coverage::Deferring
    } else if changes.is_empty() && !invoked_actions.is_empty() {
        // A plan made with `-invoke` does nothing else, and lists no resource.
        Coverage::Whole
    } else {
        coverage_of(&changes, &resources, document)
    };
    let version = document.terraform_version.as_deref().and_then(parse_version);
    let mut reading = Reading { engine: Some(engine(reader, document, version.as_ref())), ..Reading::default() };
    if let Some(gap) = coverage.gap() {
        reading.gaps.push(gap);
    }
    if !deferred.is_empty() {
        reading.gaps.push(gaps::deferred(&deferred));
    }
    if version.as_ref().is_some_and(|used| *used < NAMES_FORCING_PATHS) {
        reading.gaps.push(gaps::old_plan());
    }
    if !drifts.is_empty() {
        let completeness = if reader.cut_off { Completeness::Partial } else { Completeness::Complete };
        reading.refresh = Some(Refresh { drifts, completeness, ..Refresh::default() });
    }
    if let Some(completeness) = coverage.completeness() {
        let provider_configs = configuration.provider_configs();
        let changed_outputs = changed_outputs(reader, document);
        let run = run_of(changes, Detail::Full);
        reading.run = Some(Run { completeness, provider_configs, invoked_actions, changed_outputs, ..run });
    }
    let state_is_lost = reader.cut_off && resources.is_empty();
    if !state_is_lost {
        reading.state = Some(
            reader
                .state(&TopLevel { terraform_version: prior.terraform_version, ..TopLevel::default() }, resources)
                .into(),
        );
    }
    reading.running_cli = version;
    Ok(reading)
}

/// The distinct addresses that the entries of a list have at `path`.
fn addresses(reader: &DocumentReader, list: RawField<'_>, path: &str) -> Vec<FileText> {
    let address = |entry: &Value| entry.lookup(path).and_then(Value::as_text).cloned().unwrap_or_default();
    reader.parse(list).items().iter().map(address).unique().collect()
}

fn changed_outputs(reader: &DocumentReader, document: &TopLevel) -> Vec<FileText> {
    let mut names = Vec::new();
    for (name, output) in members(Some(&reader.parse(document.output_changes))) {
        let action = output.lookup("actions[0]").and_then(Value::as_text);
        if action.is_some_and(|action| action != "no-op") {
            names.push(name.clone());
        }
    }
    names
}

/// Adds what the configuration says of each resource.
fn trace(configuration: &Configuration<'_>, resources: &mut [Resource], drifts: &mut [Drift], changes: &mut [Change]) {
    let mut tracer = Tracer::new(configuration);
    for resource in resources {
        tracer.describe(resource);
    }
    for drift in drifts {
        tracer.describe(&mut drift.stored);
        if let Some(found) = &mut drift.found {
            tracer.describe(found);
        }
    }
    for change in changes {
        if let Some(old) = &mut change.old {
            let is_moved = change.action == Action::Delete && old.address != change.address;
            if is_moved && went_with_module(configuration, old, &change.address) {
                // A further move must start here, or it makes a cycle with that of the module.
                old.address = change.address.clone();
                // The engine blames the module's move, even one that it implied, for a block that has left the module.
                if change.reason == Some(Reason::NoMoveTarget) {
                    change.reason = Some(Reason::BlockGone);
                }
            }
            tracer.describe(old);
        }
        if let Some(new) = &mut change.new {
            tracer.describe(new);
            tracer.connect(new);
        }
    }
}

fn went_with_module(configuration: &Configuration<'_>, old: &Resource, address: &str) -> bool {
    let (Some(from), Some(to)) = (Address::parse(&old.address), Address::parse(address)) else { return false };
    let is_in_modules = !from.modules.is_empty() && !to.modules.is_empty();
    let is_module_declared = configuration.declared_calls(&to) == Some(to.modules.len());
    is_in_modules && is_module_declared && (from.kind, from.instance) == (to.kind, to.instance)
}

fn engine(reader: &DocumentReader, document: &TopLevel, version: Option<&Version>) -> Engine {
    if document.complete.is_some() {
        Engine::Terraform
    } else if document.errored.is_some() && version.is_some_and(|used| *used >= ENGINES_DIFFER) {
        Engine::OpenTofu
    } else {
        reader.providers.engine()
    }
}

/// Either mask hides both values.
fn gather_output_changes(reader: &mut DocumentReader, document: &TopLevel) {
    for (name, output) in members(Some(&reader.parse(document.output_changes))) {
        for side in ["before", "after"] {
            for mask in ["before_sensitive", "after_sensitive"] {
                if let (Some(value), Some(mask)) = (output.get(side), output.get(mask)) {
                    gather_marked(name, value, mask, reader.gatherer);
                }
            }
        }
    }
}

/// One object of a state. Deposed copies share their address, so their ids tell them apart.
#[derive(PartialEq, Eq, Hash)]
enum ObjectKey {
    Live(FileText),
    Deposed { address: FileText, id: Option<FileText> },
}

impl ObjectKey {
    fn new(address: &FileText, object: &Resource) -> Self {
        let address = address.clone();
        if object.leftover { Self::Deposed { address, id: object.id.clone() } } else { Self::Live(address) }
    }
}

/// Only the state has taints and recorded dependencies. Only the change has every mark, in older releases.
fn share_with_state(changes: &mut [Change], resources: &mut [Resource]) {
    let mut stored: HashMap<ObjectKey, &mut Resource> =
        resources.iter_mut().map(|entry| (ObjectKey::new(&entry.address, entry), entry)).collect();
    for change in changes {
        let Some(old) = &mut change.old else { continue };
        let Some(entry) = stored.get_mut(&ObjectKey::new(&change.address, old)) else { continue };
        old.tainted = entry.tainted;
        old.dependencies.clone_from(&entry.dependencies);
        if let Some(new) = &mut change.new {
            new.dependencies.clone_from(&entry.dependencies);
        }
        if old.inputs.is_known() {
            entry.inputs = old.inputs.clone();
            entry.outputs = old.outputs.clone();
        }
    }
}
