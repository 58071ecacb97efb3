use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::sealed::model::Span;

const ROOT: &str = "pulumi:pulumi:Stack::shop-dev";
const PROVIDER: &str = "pulumi:providers:aws::east";
/// What a decoder would respell: digits beyond a float, an exponent, escapes, and a secret.
const FRAGILE: &str = r#"{"big" : 12345678901234567890123, "e": 1.0E2, "s": "\u003c\/", "k": {"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": "\"Zq8-hunter2\""}}"#;

fn urn(tail: &str) -> String {
    format!("urn:pulumi:dev::shop::{tail}")
}

fn entry(tail: &str, mut more: Value) -> Value {
    let kind = tail.split("::").next().unwrap().rsplit('$').next().unwrap();
    let members = more.as_object_mut().unwrap();
    let custom = members.contains_key("id");
    members.extend([("urn".into(), urn(tail).into()), ("type".into(), kind.into()), ("custom".into(), custom.into())]);
    members.entry("outputs").or_insert("FRAGILE".into());
    more
}

fn deployment(entries: &[Value]) -> Value {
    json!({"manifest": {"version": "", "magic": ""}, "resources": entries})
}

fn spelled(document: &Value) -> String {
    serde_json::to_string_pretty(document).unwrap().replace("\"FRAGILE\"", FRAGILE) + "\n"
}

fn export(entries: &[Value]) -> String {
    spelled(&json!({"version": 3, "deployment": deployment(entries)}))
}

fn repair(text: &str, edits: &[StateEdit]) -> Result<String, String> {
    let words = |span: &Span| if let Span::Words(words) = span { *words } else { "_" };
    match apply(&text.into(), &edits.iter().collect::<Vec<_>>()) {
        Ok(repaired) => Ok(String::from_utf8(repaired.into_bytes()).unwrap()),
        Err(error) => Err(error.0.iter().map(words).collect()),
    }
}

fn quote(tail: &str) -> Quote {
    Quote::resource(urn(tail))
}

fn rewrite(old: &str, new: &str, new_parent: Option<&str>) -> StateEdit {
    StateEdit::Rewrite { old: quote(old), new: quote(new), new_parent: new_parent.map(quote) }
}

fn offered(text: &str, named: &[StateEdit]) -> Vec<(Vec<StateEdit>, bool)> {
    let file = InputFile::new(String::new(), Content::Bytes(text.into()));
    let state = input::read(vec![file]).units.remove(0).into_stack().unwrap().state.unwrap();
    offers(&state, named).into_iter().map(|offer| (offer.edits, offer.lossless)).collect()
}

#[test]
fn no_edit_changes_no_byte() {
    let text = export(&[entry(ROOT, json!({})), entry("a:b:C::x", json!({"id": "1"}))]).replace('\n', " \r\n");
    assert_eq!(repair(&text, &[]).unwrap(), text);
    assert_eq!(repair(&text, &[StateEdit::Reorder, StateEdit::DropDanglingReferences]).unwrap(), text);
    assert_eq!(offered(&text, &[]), []);
}

#[test]
fn reordering_moves_only_what_is_needed_earlier() {
    let provider = entry(PROVIDER, json!({"id": "p"}));
    let user =
        entry("a:b:C::user", json!({"id": "1", "provider": urn(PROVIDER) + "::p", "deletedWith": urn("a:b:C::y")}));
    let [x, y, z] = ["a:b:C::x", "a:b:C::y", "a:b:C::z"].map(|tail| entry(tail, json!({})));
    let broken = export(&[x.clone(), user.clone(), z.clone(), y.clone(), provider.clone()]);
    assert_eq!(offered(&broken, &[]), [(vec![StateEdit::Reorder], true)]);
    assert_eq!(repair(&broken, &[StateEdit::Reorder]).unwrap(), export(&[x, y, provider, user, z]));
}

#[test]
fn a_result_that_pulumi_would_refuse_is_an_error() {
    let needs = |own, other| entry(own, json!({"dependencies": [urn(other)]}));
    let cycle = export(&[needs("a:b:C::x", "a:b:C::y"), needs("a:b:C::y", "a:b:C::x")]);
    assert!(repair(&cycle, &[StateEdit::Reorder]).unwrap_err().contains("refer to each other"));
    let no_provider = export(&[entry("a:b:C::x", json!({"id": "1", "provider": urn(PROVIDER) + "::p"}))]);
    assert_eq!(offered(&no_provider, &[]), []);
    assert!(repair(&no_provider, &[StateEdit::DropDanglingReferences]).unwrap_err().contains("restore its entry"));
    assert!(repair(r#"{"version": 3, "checkpoint": {"stack": "dev"}}"#, &[]).unwrap_err().contains("no deployment"));
}

#[test]
fn dangling_references_go_and_an_orphan_keeps_its_urn() {
    let (gone, root, own) = (urn("a:b:P::gone"), urn(ROOT), urn("a:b:P$a:b:C::x"));
    let with = |more| export(&[entry(ROOT, json!({})), entry("a:b:P$a:b:C::x", more)]);
    let broken = with(json!({
        "parent": gone, "deletedWith": gone, "replaceWith": [gone], "dependencies": [gone, root, own],
        "propertyDependencies": {"a": [root, gone], "b": null},
    }));
    let mended = with(
        json!({"parent": root, "replaceWith": [], "dependencies": [root], "propertyDependencies": {"a": [root], "b": null}}),
    );
    assert_eq!(repair(&broken, &[StateEdit::DropDanglingReferences]).unwrap(), mended);
}

#[test]
fn a_new_type_reaches_descendants_and_every_reference() {
    let state = |kind: &str| {
        let (site, provider) = (format!("{kind}::site"), format!("{kind}${PROVIDER}"));
        let child = format!("{kind}$a:b:C::x::\"y\"");
        let reference =
            json!({"4dabf18193072939515e22adb298388d": "5cf8f73096256a8f31e491e813e4eb8e", "urn": urn(&child)});
        let user = json!({
            "id": "2", "provider": urn(&provider) + "::p", "dependencies": [urn(&child)],
            "propertyDependencies": {"a": [urn(&child)]}, "inputs": {"a": [reference], "note": urn("a:b:Old::site")},
        });
        let mut deployment = deployment(&[
            entry(&site, json!({})),
            entry(&provider, json!({"id": "p", "parent": urn(&site)})),
            entry(&child, json!({"id": "1", "parent": urn(&site)})),
            entry(&child, json!({"id": "0", "parent": urn(&site), "delete": true})),
            entry("a:b:C::user", user.clone()),
        ]);
        deployment["pending_operations"] = json!([{"type": "updating", "resource": entry("a:b:C::user", user)}]);
        spelled(&json!({"version": 3, "deployment": deployment}))
    };
    assert_eq!(
        repair(&state("a:b:Old"), &[rewrite("a:b:Old::site", "a:b:New::site", None)]).unwrap(),
        state("a:b:New")
    );
}

#[test]
fn a_moved_entry_follows_its_new_parent() {
    let (root, parent) = (entry(ROOT, json!({})), entry("a:b:P::p", json!({})));
    let top = entry("a:b:C::x", json!({"parent": urn(ROOT)}));
    let inside = entry("a:b:P$a:b:C::x", json!({"parent": urn("a:b:P::p")}));
    let moved = repair(
        &export(&[root.clone(), top.clone(), parent.clone()]),
        &[rewrite("a:b:C::x", "a:b:P$a:b:C::x", Some("a:b:P::p"))],
    );
    assert_eq!(moved.clone().unwrap(), export(&[root.clone(), parent.clone(), inside]));
    assert_eq!(
        repair(&moved.unwrap(), &[rewrite("a:b:P$a:b:C::x", "a:b:C::x", None)]).unwrap(),
        export(&[root, parent, top])
    );
}

#[test]
fn a_rewrite_onto_a_taken_urn_is_neither_offered_nor_made() {
    let text = export(&[entry("a:b:C::x", json!({})), entry("a:b:C::y", json!({}))]);
    let edits = [rewrite("a:b:C::x", "a:b:C::y", None), rewrite("a:b:C::gone", "a:b:C::z", None)];
    assert_eq!(offered(&text, &edits), []);
    assert!(repair(&text, &edits).unwrap_err().contains("two entries"));
}

#[test]
fn a_provider_gets_its_version_back() {
    let at = |version| {
        let bag = json!({"region": "x", "version": version});
        export(&[entry(PROVIDER, json!({"id": "p", "inputs": bag, "outputs": bag}))])
    };
    let edit = StateEdit::SetProviderVersion { provider: quote(PROVIDER), version: Quote::version("3.8.0") };
    assert_eq!(repair(&at("2.89.1"), &[edit]).unwrap(), at("3.8.0"));
}

#[test]
fn forgetting_an_owner_is_never_a_default_but_removing_a_repeat_is() {
    let owner = entry("a:b:C::x", json!({"id": "1"}));
    let user = |needs: Value| entry("a:b:C::user", json!({"id": "1", "dependencies": needs}));
    let forget = vec![StateEdit::Forget { resource: quote("a:b:C::x") }];
    let valid = export(&[owner.clone(), user(json!([urn("a:b:C::x")]))]);
    assert_eq!(offered(&valid, &forget), [(forget.clone(), false)]);
    assert_eq!(repair(&valid, &forget).unwrap(), export(&[user(json!([]))]));

    let repeated = export(&[owner.clone(), user(json!([urn("a:b:C::x")])), owner.clone()]);
    assert_eq!(offered(&repeated, &[]), [(forget.clone(), true)]);
    assert_eq!(repair(&repeated, &forget).unwrap(), valid);
    assert_eq!(offered(&export(&[owner, entry("a:b:C::x", json!({"id": "2"}))]), &[]), [(forget, false)]);
}

#[test]
fn a_checkpoint_becomes_an_export_with_its_magic_restored_and_nothing_pending() {
    let mut latest = deployment(&[entry(ROOT, json!({}))]);
    latest["manifest"]["version"] = "v3.125.0".into();
    latest["pending_operations"] = json!([{"type": "creating", "resource": entry("a:b:C::x", json!({}))}]);
    let text = spelled(&json!({"version": 4, "features": ["taint"], "checkpoint": {"stack": "dev", "latest": latest}}));
    let edits = [StateEdit::RestoreMagic, StateEdit::ClearPendingOperations];
    assert_eq!(offered(&text, &[]), [(edits[..1].to_vec(), true), (edits[1..].to_vec(), false)]);

    let repaired = repair(&text, &edits).unwrap();
    let mut expected = deployment(&[entry(ROOT, json!({}))]);
    expected["manifest"] = json!({"version": "v3.125.0", "magic": integrity::magic("v3.125.0")});
    let expected = spelled(&json!({"version": 4, "features": ["taint"], "deployment": expected}));
    assert_eq!(serde_json::from_str::<Value>(&repaired).unwrap(), serde_json::from_str::<Value>(&expected).unwrap());
    assert!(repaired.contains(FRAGILE));
}

#[test]
fn a_long_reversed_chain_is_reordered_and_renamed_as_one_offer() {
    let chain = |name: &str| -> Vec<Value> {
        let link = |n: usize| {
            let needs: Vec<_> = n.checked_sub(1).map(|n| urn(&format!("a:b:C::{name}{n}"))).into_iter().collect();
            entry(&format!("a:b:C::{name}{n}"), json!({"dependencies": needs, "outputs": {}}))
        };
        (0..10_000).map(link).collect()
    };
    let reversed = export(&chain("x").into_iter().rev().collect::<Vec<_>>());
    let edits: Vec<_> = (0..10_000).map(|n| rewrite(&format!("a:b:C::x{n}"), &format!("a:b:C::y{n}"), None)).collect();
    assert_eq!(offered(&reversed, &edits).len(), 2);
    assert!(repair(&reversed, &edits).unwrap() == export(&chain("y")));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_shuffle_of_a_state_with_entries_cut_out_can_be_mended(
        kept in proptest::sample::subsequence((0..12).collect::<Vec<usize>>(), 1..12).prop_shuffle(),
    ) {
        let tail = |n: usize| format!("a:b:C::{n}");
        let numbered = |&n: &usize| entry(&tail(n + 1), json!({"parent": urn(&tail(n / 2)), "dependencies": [urn(&tail(n))]}));
        let text = export(&kept.iter().map(numbered).collect::<Vec<_>>());
        let edits: Vec<_> = offered(&text, &[]).into_iter().flat_map(|(edits, _)| edits).collect();
        prop_assert_eq!(repair(&text, &edits).unwrap().matches(FRAGILE).count(), kept.len());
    }
}
