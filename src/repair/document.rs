//! Applies edits to the text of a whole export or checkpoint.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::entries::{self, Move};
use super::entry::Entry;
use super::splice::{self, Object};
use crate::fix::StateEdit;
use crate::model::{Quote, integrity};

/// The edited export. `None` when the text holds no deployment.
pub(super) fn edit(text: &str, edits: &[&StateEdit]) -> Option<String> {
    let document = Object::parse(text)?;
    if let Some(deployment) = document.get("deployment") {
        return Some(splice::replace(text, vec![(deployment, edit_deployment(deployment, edits)?)]));
    }
    // `stack import` takes no checkpoint. The oldest have no wrapper, and no version.
    let checkpoint = document.get("checkpoint").and_then(Object::parse);
    let deployment = edit_deployment(checkpoint.as_ref().unwrap_or(&document).get("latest")?, edits)?;
    let version = document.get("version").unwrap_or("1");
    let features = document.get("features").map(|list| format!("\n    \"features\": {list},")).unwrap_or_default();
    Some(format!("{{\n    \"version\": {version},{features}\n    \"deployment\": {deployment}\n}}\n"))
}

fn edit_deployment(text: &str, edits: &[&StateEdit]) -> Option<String> {
    let deployment = Object::parse(text)?;
    let mut patches = Vec::new();
    let mut moved = HashMap::default();
    if let Some(list) = deployment.get("resources").filter(|list| list.starts_with('[')) {
        let old = splice::items(list);
        let mut entries: Vec<_> = old.iter().map(|&text| Entry::new(text.into())).collect();
        moved = edit_entries(&mut entries, edits);
        let new: Vec<Cow<'_, str>> = entries.into_iter().map(|entry| entry.text).collect();
        patches.extend((new != old).then(|| (list, splice::relist(list, &old, &new))));
    }
    for operation in deployment.get("pending_operations").map(splice::items).unwrap_or_default() {
        let Some(resource) = Object::parse(operation).and_then(|operation| operation.get("resource")) else { continue };
        let mut entry = Entry::new(resource.into());
        entry.follow(|urn| moved.get(urn).map(String::as_str));
        patches.push((resource, entry.text.into_owned()));
    }
    if edits.contains(&&StateEdit::RestoreMagic)
        && let Some(json) = deployment.get("manifest")
    {
        let manifest = Object::parse(json)?;
        let magic = integrity::magic(&manifest.string("version").unwrap_or_default());
        patches.push((json, manifest.with("magic", Some(&splice::encode(&magic)))));
    }
    let text = splice::replace(text, patches);
    if edits.contains(&&StateEdit::ClearPendingOperations) {
        return Some(Object::parse(&text)?.with("pending_operations", None));
    }
    Some(text)
}

/// Every edit names entries by the URNs that they had in the file, so URNs change last. Returns those that did.
fn edit_entries(entries: &mut Vec<Entry<'_>>, edits: &[&StateEdit]) -> HashMap<String, String> {
    let text = Quote::unmasked_for_repair;
    let (mut forgotten, mut versions, mut moves) = (HashSet::default(), HashMap::default(), HashMap::default());
    for edit in edits {
        match edit {
            StateEdit::Forget { resource } => forgotten.extend([text(resource)]),
            StateEdit::SetProviderVersion { provider, version } => versions.extend([(text(provider), text(version))]),
            StateEdit::Rewrite { old, new, new_parent } => {
                moves.extend([(text(old), Move { urn: text(new), parent: new_parent.as_ref().map(text) })]);
            }
            _ => {}
        }
    }
    if !forgotten.is_empty() {
        entries::forget(entries, &forgotten);
    }
    for entry in entries.iter_mut() {
        if let Some(version) = versions.get(entry.urn.as_str()) {
            entries::set_version(entry, version);
        }
    }
    let moved = if moves.is_empty() { HashMap::default() } else { entries::rewrite(entries, &moves) };
    let drops_dangling = edits.contains(&&StateEdit::DropDanglingReferences);
    if drops_dangling {
        entries::drop_dangling(entries);
    }
    // Dropping can put an orphan under a root stack that comes later.
    if drops_dangling || edits.contains(&&StateEdit::Reorder) {
        entries::reorder(entries);
    }
    moved
}
