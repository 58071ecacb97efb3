//! A plan, as `show -json` prints it.

use foldhash::{HashMap, HashSet};
use semver::Version;

use super::config::Configuration;
use super::entry::{self, edit_facts};
use super::state::Reader;
use super::trace::Tracer;
use super::values::{Attributes, gather_marked, if_marking, members};
use super::wire::{Delta, Document, Misshapen, ResourceChange, section};
use super::{Reading, gaps};
use crate::model::{Action, Change, Completeness, Detail, Drift, Engine, FileText, Path, Reason, Refresh};
use crate::model::{ReplaceOrder, Resource, Role, Run, Segment, Value, parse_version};

/// The first release whose plans have `replace_paths`, and marks for secrets.
const NAMES_FORCING_PATHS: Version = Version::new(0, 15, 4);
/// From this release on, only Terraform writes `complete`.
const ENGINES_DIFFER: Version = Version::new(1, 8, 0);

impl Reader<'_> {
    pub(super) fn read_plan(mut self, document: &Document) -> Result<Reading, Misshapen> {
        let prior: Document = section("prior_state", document.prior_state)?;
        let mut resources = self.shown(prior.values).map_err(|_| Misshapen("prior_state"))?;
        let planned: Vec<ResourceChange> = section("resource_changes", document.resource_changes)?;
        let drifted: Vec<ResourceChange> = section("resource_drift", document.resource_drift)?;
        let mut changes: Vec<Change> = planned.iter().filter_map(|planned| self.change(planned)).collect();
        let mut drifts: Vec<Drift> = drifted.iter().filter_map(|drifted| self.drift(drifted)).collect();

        let json = self.parse(document.configuration);
        let configuration = Configuration::new(&json);
        configuration.gather(&self.parse(document.variables), self.gatherer);
        self.gather_output_changes(document);
        share_with_state(&mut changes, &mut resources);
        // Half a configuration would make the rest look removed.
        let configuration = if self.source.cut_off { Configuration::new(&Value::Null) } else { configuration };
        let mut tracer = Tracer::new(&configuration);
        resources.iter_mut().for_each(|resource| tracer.describe(resource));
        for drift in &mut drifts {
            [&mut drift.stored].into_iter().chain(&mut drift.found).for_each(|side| tracer.describe(side));
        }
        for change in &mut changes {
            change.old.iter_mut().chain(&mut change.new).for_each(|side| tracer.describe(side));
            change.new.iter_mut().for_each(|new| tracer.connect(new));
        }

        let version = document.terraform_version.as_deref().and_then(parse_version);
        let mut reading = Reading { engine: Some(self.engine(document, version.as_ref())), ..Reading::default() };
        let left_out = leaves_out(&changes, &resources);
        let plans_objects = document.planned_values.is_some_and(|values| values.get().contains("\"managed\""));
        let (completeness, gap) = match document.errored {
            Some(true) => (Completeness::Failed, None),
            _ if self.source.cut_off => (Completeness::Partial, None),
            _ if changes.len() < planned.len() => (Completeness::Partial, Some(gaps::unknown_action())),
            _ if planned.is_empty() && !left_out && plans_objects => {
                (Completeness::Partial, Some(gaps::no_change_list()))
            }
            _ if planned.is_empty() => (Completeness::Complete, left_out.then(gaps::refresh_only)),
            _ if left_out || document.complete == Some(false) => (Completeness::Partial, Some(gaps::targeted())),
            _ => (Completeness::Complete, None),
        };
        reading.gaps.extend(gap);
        reading.gaps.extend(version.as_ref().filter(|used| **used < NAMES_FORCING_PATHS).map(|_| gaps::old_plan()));
        let refresh_only = planned.is_empty() && left_out && completeness == Completeness::Complete;
        if !drifts.is_empty() {
            let completeness = if self.source.cut_off { Completeness::Partial } else { Completeness::Complete };
            reading.refresh = Some(Refresh { drifts, completeness, ..Refresh::default() });
        }
        let provider_configs = configuration.provider_configs();
        reading.run = (!refresh_only).then(|| Run { completeness, provider_configs, ..run_of(changes, Detail::Full) });
        let state_is_lost = self.source.cut_off && resources.is_empty();
        reading.state = (!state_is_lost).then(|| self.state(&prior, resources));
        reading.running_cli = version;
        Ok(reading)
    }

    fn engine(&self, document: &Document, version: Option<&Version>) -> Engine {
        match (document.errored, document.complete) {
            (_, Some(_)) => Engine::Terraform,
            (Some(_), None) if version.is_some_and(|used| *used >= ENGINES_DIFFER) => Engine::OpenTofu,
            _ => self.providers.engine(),
        }
    }

    fn gather_output_changes(&mut self, document: &Document) {
        for (name, output) in members(Some(&self.parse(document.output_changes))) {
            let values = ["before", "after"].into_iter().filter_map(|side| output.get(side));
            for value in values {
                let masks = ["before_sensitive", "after_sensitive"].into_iter().filter_map(|mask| output.get(mask));
                masks.for_each(|mask| gather_marked(name, value, mask, self.gatherer));
            }
        }
    }

    /// The object before and after, whether or not the action has both.
    fn sides(&mut self, planned: &ResourceChange) -> [Resource; 2] {
        let (source, delta) = (self.source, &planned.change);
        let sensitive = [delta.before_sensitive, delta.after_sensitive].map(|mask| if_marking(source.share(mask)));
        let provider = self.providers.name(source.text, planned.provider_name.as_deref());
        // Terraform 1.0.0 left the address out of its drift entries.
        let address = match &*planned.address {
            "" => entry::address(&planned.module_address, &planned.mode, [&planned.kind, &planned.name], planned.index),
            address => source.text.share(address),
        };
        let old_address = planned.previous_address.as_deref().map_or(address.clone(), |old| source.text.share(old));
        [(old_address, delta.before, None), (address, delta.after, delta.after_unknown)].map(
            |(address, values, unknown)| {
                let unknown = if_marking(source.share(unknown));
                let attributes = Attributes { values: source.share(values), unknown, sensitive: sensitive.clone() };
                let side = self.resource(address, &planned.kind, &planned.mode, attributes);
                Resource { provider: provider.clone(), leftover: planned.deposed.is_some(), ..side }
            },
        )
    }

    /// `None` for an action that is newer than this reader.
    fn change(&mut self, planned: &ResourceChange) -> Option<Change> {
        let [old, mut new] = self.sides(planned);
        let delta = &planned.change;
        let (action, order) = match (action_of(delta), old.role) {
            (Some((Action::Keep, _)), Role::External) => (Action::Keep, None),
            (_, Role::External) => (Action::Read, None),
            (Some((Action::Keep, _)), _) if delta.importing.is_some() => (Action::Import, None),
            (Some((Action::Delete, _)), _) if old.leftover => (Action::DeleteLeftover, None),
            (other, _) => other?,
        };
        let mut change = Change::new(new.address.clone(), action);
        change.order = order;
        change.keeps_old_object = delta.actions.iter().any(|step| &**step == "forget");
        change.replace_keys = self.parse(delta.replace_paths).items().iter().map(path_of).collect();
        change.reason = match delta.importing {
            Some(_) if action == Action::Replace => Some(Reason::Imported),
            _ => planned.action_reason.as_deref().and_then(reason_of),
        };
        let import_id = self.parse(delta.importing).get("id").and_then(Value::as_text).cloned();
        edit_facts(&mut new, |facts| facts.import_id = import_id);
        let has_old = !matches!(action, Action::Create | Action::Import | Action::Read);
        let has_old = has_old || (action == Action::Read && delta.before.is_some());
        change.old = has_old.then(|| Box::new(old));
        change.new = has_new(action).then(|| Box::new(new));
        Some(change)
    }

    fn drift(&mut self, drifted: &ResourceChange) -> Option<Drift> {
        let [stored, found] = self.sides(drifted);
        // The rest of the plan knows a moved object by its new address.
        let stored = Resource { address: found.address.clone(), ..stored };
        let found = match action_of(&drifted.change)? {
            (Action::Update, _) => Some(found),
            (Action::Delete, _) => None,
            _ => return None,
        };
        (stored.role == Role::Managed).then_some(Drift { stored, found, paths: Vec::new() })
    }
}

pub(super) fn has_new(action: Action) -> bool {
    !matches!(action, Action::Delete | Action::DeleteLeftover | Action::Forget)
}

pub(super) fn run_of(changes: Vec<Change>, detail: Detail) -> Run {
    let (unlisted, changes) =
        changes.into_iter().partition(|change| matches!(change.action, Action::Keep | Action::Read));
    Run { changes, unlisted, detail, shows_leftovers: true, ..Run::default() }
}

fn action_of(delta: &Delta) -> Option<(Action, Option<ReplaceOrder>)> {
    let steps: Vec<&str> = delta.actions.iter().map(|step| &**step).collect();
    Some(match steps[..] {
        ["no-op"] => (Action::Keep, None),
        ["create"] => (Action::Create, None),
        ["read"] => (Action::Read, None),
        ["update"] => (Action::Update, None),
        ["delete"] => (Action::Delete, None),
        ["forget"] => (Action::Forget, None),
        ["delete", "create"] => (Action::Replace, Some(ReplaceOrder::DeleteFirst)),
        // A forgotten object is still there when the new one is created.
        ["create", "delete" | "forget"] | ["forget", "create"] => (Action::Replace, Some(ReplaceOrder::CreateFirst)),
        _ => return None,
    })
}

/// Plans and streams have different words for the same reasons.
pub(super) fn reason_of(word: &str) -> Option<Reason> {
    Some(match word.trim_start_matches("replace_because_").trim_start_matches("delete_because_") {
        "cannot_update" => Reason::CannotUpdate,
        "tainted" => Reason::Tainted,
        "replace_by_request" | "requested" => Reason::Requested,
        "replace_by_triggers" | "replace_triggered_by" => Reason::Triggered,
        "no_resource_config" | "no_module" => Reason::BlockGone,
        "wrong_repetition" | "count_index" | "each_key" | "enabled_false" => Reason::KeyGone,
        "no_move_target" => Reason::NoMoveTarget,
        "read_because_config_unknown" => Reason::ReadAwaitsValues,
        "read_because_dependency_pending" => Reason::ReadAwaitsDependency,
        _ => return None,
    })
}

fn path_of(steps: &Value) -> Path {
    let segment = |step: &Value| match step {
        Value::Text(key) => Some(Segment::Key(key.clone())),
        Value::Number(index) => Some(Segment::Index(index.as_u64()?.try_into().ok()?)),
        _ => None,
    };
    steps.items().iter().map_while(segment).collect()
}

/// Only the state has taints and recorded dependencies. Only the change has every mark, in older releases.
fn share_with_state(changes: &mut [Change], resources: &mut [Resource]) {
    let key = |address: &FileText, old: &Resource| (address.clone(), old.leftover.then(|| old.id.clone()));
    let places: HashMap<_, usize> =
        resources.iter().enumerate().map(|(at, entry)| (key(&entry.address, entry), at)).collect();
    for change in changes {
        let Some(old) = &mut change.old else { continue };
        let Some(entry) = places.get(&key(&change.address, old)).and_then(|&at| resources.get_mut(at)) else {
            continue;
        };
        old.tainted = entry.tainted;
        old.dependencies.clone_from(&entry.dependencies);
        change.new.iter_mut().for_each(|new| new.dependencies.clone_from(&entry.dependencies));
        if old.inputs.is_known() {
            (entry.inputs, entry.outputs) = (old.inputs.clone(), old.outputs.clone());
        }
    }
}

/// A whole plan lists every managed object, changed or not.
fn leaves_out(changes: &[Change], resources: &[Resource]) -> bool {
    let listed: HashSet<&str> = changes.iter().map(|change| change.address.as_str()).collect();
    resources.iter().any(|entry| entry.role == Role::Managed && !listed.contains(entry.address.as_str()))
}
