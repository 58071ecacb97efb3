//! Builds Pulumi exports and preview documents, shaped as the engine writes them.

use serde_json::{Value, json};

pub(crate) const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
pub(crate) const STACK: &str = "urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev";

/// A resource's entry in the state.
#[derive(Clone)]
pub(crate) struct Entry(pub(crate) Value);

/// A cloud resource at the top level, with the id `<name>-id` and its inputs as outputs.
pub(crate) fn resource(kind: &str, name: &str, inputs: Value) -> Entry {
    let urn = format!("urn:pulumi:dev::shop::{kind}::{name}");
    let id = format!("{name}-id");
    Entry(json!({
        "urn": urn, "custom": true, "type": kind, "id": id, "inputs": inputs, "outputs": inputs, "parent": STACK,
        "propertyDependencies": {},
    }))
}

pub(crate) fn component(kind: &str, name: &str) -> Entry {
    Entry(
        json!({ "urn": format!("urn:pulumi:dev::shop::{kind}::{name}"), "custom": false, "type": kind, "parent": STACK }),
    )
}

/// A default provider's name is like `default_6_45_0`.
pub(crate) fn provider(package: &str, name: &str, inputs: Value) -> Entry {
    resource(&format!("pulumi:providers:{package}"), name, inputs)
}

fn root() -> Value {
    json!({ "urn": STACK, "custom": false, "type": "pulumi:pulumi:Stack" })
}

impl Entry {
    pub(crate) fn urn(&self) -> String {
        self.0["urn"].as_str().unwrap().to_owned()
    }

    /// Sets a field of the entry, such as `protect`, `id` or `outputs`.
    pub(crate) fn with(&self, field: &str, value: impl Into<Value>) -> Self {
        let mut entry = self.clone();
        entry.0[field] = value.into();
        entry
    }

    pub(crate) fn with_input(&self, key: &str, value: impl Into<Value>) -> Self {
        let mut entry = self.clone();
        entry.0["inputs"][key] = value.into();
        entry
    }

    pub(crate) fn under(&self, parent: &Self) -> Self {
        let (own, above) = (self.urn(), parent.urn());
        let chain = above.split("::").nth(2).unwrap();
        let urn = format!("urn:pulumi:dev::shop::{chain}${}", own.splitn(3, "::").nth(2).unwrap());
        self.with("urn", urn).with("parent", above.as_str())
    }

    pub(crate) fn served_by(&self, provider: &Self) -> Self {
        self.with("provider", format!("{}::{}", provider.urn(), provider.0["id"].as_str().unwrap()))
    }

    /// Records that the input `key` comes from `source`.
    pub(crate) fn fed_by(&self, key: &str, source: &Self) -> Self {
        let mut dependencies = self.0["dependencies"].as_array().cloned().unwrap_or_default();
        dependencies.push(source.urn().into());
        let mut entry = self.with("dependencies", dependencies);
        entry.0["propertyDependencies"][key] = json!([source.urn()]);
        entry
    }

    fn planned(&self) -> Value {
        let mut state = self.0.clone();
        state.as_object_mut().unwrap().retain(|field, _| field != "id" && field != "outputs");
        state
    }
}

pub(crate) fn export(entries: &[&Entry]) -> String {
    let resources: Vec<_> = [root()].into_iter().chain(entries.iter().map(|entry| entry.0.clone())).collect();
    let magic = "afd36b0bf37689d2abff9739eedb9f7d38ce3975d9fb50727bb48b32cf911bd3";
    let manifest = json!({ "time": "2026-01-01T00:00:00Z", "magic": magic, "version": "3.125.0" });
    json!({ "version": 3, "deployment": { "manifest": manifest, "resources": resources } }).to_string()
}

pub(crate) fn preview(steps: &[Value]) -> String {
    let mut summary = json!({ "same": 1 });
    for op in steps.iter().map(|step| step["op"].as_str().unwrap()) {
        summary[op] = (summary[op].as_u64().unwrap_or(0) + 1).into();
    }
    let first = json!({ "op": "same", "urn": STACK, "oldState": root(), "newState": root() });
    let steps: Vec<_> = [&first].into_iter().chain(steps).collect();
    json!({ "steps": steps, "duration": 1, "changeSummary": summary }).to_string()
}

pub(crate) fn create(new: &Entry) -> Value {
    json!({ "op": "create", "urn": new.urn(), "newState": new.planned() })
}

pub(crate) fn delete(old: &Entry) -> Value {
    json!({ "op": "delete", "urn": old.urn(), "oldState": old.0 })
}

pub(crate) fn update(old: &Entry, new: &Entry, paths: &[&str]) -> Value {
    changed("update", old, new, paths, "update")
}

/// Created first, with `paths` forcing it.
pub(crate) fn replace(old: &Entry, new: &Entry, paths: &[&str]) -> Value {
    changed("replace", &old.with("delete", true), new, paths, "update-replace")
}

pub(crate) fn replace_deleting_first(old: &Entry, new: &Entry, paths: &[&str]) -> Value {
    changed("replace", &old.with("pendingReplacement", true), new, paths, "update-replace")
}

/// Created first, for a reason that is no property, such as `id` or `provider`.
pub(crate) fn replace_for(old: &Entry, new: &Entry, reason: &str) -> Value {
    let mut step = replace(old, new, &[]);
    step["replaceReasons"] = json!([reason]);
    step
}

fn changed(op: &str, old: &Entry, new: &Entry, paths: &[&str], kind: &str) -> Value {
    let mut step = json!({ "op": op, "urn": new.urn(), "oldState": old.0, "newState": new.planned() });
    for path in paths {
        step["detailedDiff"][*path] = json!({ "kind": kind, "inputDiff": false });
    }
    if !paths.is_empty() {
        let keys: Vec<_> = paths.iter().map(|path| path.split(['.', '[']).next()).collect();
        step[if op == "replace" { "replaceReasons" } else { "diffReasons" }] = json!(keys);
    }
    step
}
