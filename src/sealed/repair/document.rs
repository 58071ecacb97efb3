//! Applies edits to the text of a whole export or checkpoint.

use foldhash::{HashMap, HashSet};

use super::entries::{self, Destination};
use super::entry::{NewUrns, RawEntry};
use super::order::reorder;
use super::splice::{self, Patch, RawObject};
use crate::sealed::fix::StateEdit;
use crate::sealed::model::{Quote, integrity};

/// The edited export. `None` when the text holds no deployment.
pub(super) fn edit(text: &str, edits: &[&StateEdit]) -> Option<String> {
    let document = RawObject::parse(text)?;
    if let Some(deployment) = document.get("deployment") {
        let patch = Patch { old: deployment, new: edit_deployment(deployment, edits)? };
        return Some(splice::replace(text, vec![patch]));
    }
    // `stack import` takes no checkpoint. The oldest have no wrapper, and no version.
    let checkpoint = document.get("checkpoint").and_then(RawObject::parse);
    let deployment = edit_deployment(checkpoint.as_ref().unwrap_or(&document).get("latest")?, edits)?;
    let version = document.get("version").unwrap_or("1");
    let features = document.get("features").map(|list| format!("\n    \"features\": {list},")).unwrap_or_default();
    Some(format!("{{\n    \"version\": {version},{features}\n    \"deployment\": {deployment}\n}}\n"))
}

fn edit_deployment(text: &str, edits: &[&StateEdit]) -> Option<String> {
    let deployment = RawObject::parse(text)?;
    let mut patches = Vec::new();
    let mut moved = HashMap::default();
    if let Some(list) = deployment.get("resources").filter(|list| list.starts_with('[')) {
        let old = splice::items(list);
        let mut entries: Vec<_> = old.iter().map(|&text| RawEntry::new(text.into())).collect();
        moved = edit_entries(&mut entries, edits);
        let new: Vec<_> = entries.into_iter().map(|entry| entry.text).collect();
        if new != old {
            patches.push(Patch { old: list, new: splice::relist(list, &old, &new) });
        }
    }
    for operation in deployment.get("pending_operations").map(splice::items).unwrap_or_default() {
        let Some(resource) = RawObject::parse(operation).and_then(|operation| operation.get("resource")) else {
            continue;
        };
        let mut entry = RawEntry::new(resource.into());
        entry.follow(&moved);
        patches.push(Patch { old: resource, new: entry.text.into_owned() });
    }
    if edits.contains(&&StateEdit::RestoreMagic)
        && let Some(json) = deployment.get("manifest")
    {
        let manifest = RawObject::parse(json)?;
        let magic = integrity::magic(&manifest.string("version").unwrap_or_default());
        patches.push(Patch { old: json, new: manifest.with("magic", &splice::encode(&magic)) });
    }
    let text = splice::replace(text, patches);
    if edits.contains(&&StateEdit::ClearPendingOperations) {
        return Some(RawObject::parse(&text)?.without("pending_operations"));
    }
    Some(text)
}

/// Every edit names entries by the URNs that they had in the file, so URNs change last. Returns those that did.
fn edit_entries(entries: &mut Vec<RawEntry<'_>>, edits: &[&StateEdit]) -> NewUrns {
    let text = Quote::unmasked_for_repair;
    let (mut forgotten, mut versions, mut moves) = (HashSet::default(), HashMap::default(), HashMap::default());
    for edit in edits {
        match edit {
            StateEdit::Forget { resource } => {
                forgotten.insert(text(resource));
            }
            StateEdit::SetProviderVersion { provider, version } => {
                versions.insert(text(provider), text(version));
            }
            StateEdit::Rewrite { old, new, new_parent } => {
                moves.insert(text(old), Destination { urn: text(new), parent: new_parent.as_ref().map(text) });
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
        reorder(entries);
    }
    moved
}
