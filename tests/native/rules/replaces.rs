//! Why a resource is replaced and not updated.

use serde_json::{Value, json};
use whyreplace::report::Options;
use whyreplace::report::wire::{Confidence, Outcome, Report};

use crate::support::pulumi::*;
use crate::support::{Findings, code, diagnose, diagnose_case, fix_kinds, session};

const THING: &str = "acme:index:Thing";

fn thing(name: &str, inputs: Value) -> Entry {
    resource(THING, name, inputs)
}

fn run(state: &[&Entry], steps: &[Value]) -> Report {
    diagnose(&[&export(state), &preview(steps)])
}

fn edited(before: Value, after: Value, paths: &[&str]) -> Report {
    let old = thing("a", before);
    run(&[&old], &[replace(&old, &thing("a", after), paths)])
}

/// An entry whose `input` holds the id of `source`, and the step that replaces it because that turns unknown.
fn follower(name: &str, sources: &[(&str, &Entry)]) -> (Entry, Value) {
    let (mut old, mut new) = (thing(name, json!({})), thing(name, json!({})));
    for (input, source) in sources {
        old = old.with_input(input, source.0["id"].clone()).fed_by(input, source);
        new = new.with_input(input, UNKNOWN).fed_by(input, source);
    }
    let step = replace(&old, &new, &sources.iter().map(|(input, _)| *input).collect::<Vec<_>>());
    (old, step)
}

fn root(name: &str) -> (Entry, Value) {
    let old = thing(name, json!({ "size": 1 }));
    let step = replace(&old, &old.with_input("size", 2), &["size"]);
    (old, step)
}

#[test]
fn forcing_paths_are_kept_apart_from_the_others() {
    let report = diagnose_case("pulumi/database-replaced", &["preview.json"]);
    let change = report.changes.iter().find(|change| change.action == "replace").unwrap();
    assert_eq!(change.forcing_paths, ["storageEncrypted"]);
    assert_eq!(change.other_paths.len(), 1);
    assert_eq!(change.order.as_deref(), Some("create-first"));
}

#[test]
fn a_regenerated_name_is_an_effect() {
    let inputs = |name, port| json!({ "__defaults": ["name"], "name": name, "port": port });
    let report = edited(inputs("a-1234567", 80), inputs("a-89abcde", 81), &["name", "port"]);
    assert_eq!(report.changes[0].forcing_paths, ["port"]);
    assert!(report.changes[0].other_paths.is_empty());

    let report = edited(json!({ "__defaults": [], "name": "fixed" }), inputs("a-89abcde", 80), &["name"]);
    assert_eq!(report.changes[0].forcing_paths, ["name"]);
}

#[test]
fn a_property_may_be_called_like_an_engine_reason() {
    let report = edited(json!({ "provider": "github" }), json!({ "provider": "gitlab" }), &["provider"]);
    assert_eq!(report.rules(), ["forced-replace"]);
}

#[test]
fn a_new_default_is_named_and_fixed_by_setting_the_old_value() {
    let inputs = |tier| json!({ "__defaults": ["tier"], "tier": tier });
    let report = edited(inputs("basic"), inputs("standard"), &["tier"]);
    let finding = report.only("forced-replace");
    assert!(finding.title.contains("new default") && code(finding).contains("\"basic\""));
}

#[test]
fn a_renamed_property_is_named() {
    let (before, after) = (json!({ "replication": { "automatic": true } }), json!({ "replication": { "auto": {} } }));
    let report = edited(before, after, &["replication.auto", "replication.automatic"]);
    assert!(report.only("forced-replace").title.contains("gave way to `replication.auto`"));
}

#[test]
fn a_moving_lookup_is_suspected_only_where_lookups_are_usual() {
    let old = resource("aws:ec2/instance:Instance", "web", json!({ "ami": "ami-1", "keyName": "a" }));
    let text =
        |key| run(&[&old], &[replace(&old, &old.with_input(key, "b"), &[key])]).only("forced-replace").text.clone();
    assert!(text("ami").contains("lookup") && !text("keyName").contains("lookup"));
}

#[test]
fn replace_on_changes_is_named_when_the_file_shows_it() {
    let old = thing("a", json!({ "tags": { "x": "1" } }));
    let new = old.with_input("tags", json!({ "x": "2" })).with("replaceOnChanges", json!(["tags.*"]));
    assert!(run(&[&old], &[replace(&old, &new, &["tags.x"])]).verdict.text.contains("replaceOnChanges"));
}

#[test]
fn spellings_of_one_value_are_cosmetic() {
    let spellings = [
        (json!("{\"a\": 1, \"b\": 2}"), json!("{\"b\":2,\"a\":1}"), "value"),
        (json!([{ "k": "x" }, { "k": "y" }]), json!([{ "k": "y" }, { "k": "x" }]), "value[0].k"),
        (json!(null), json!([]), "value"),
    ];
    for (before, after, path) in spellings {
        let report = edited(json!({ "value": before }), json!({ "value": after }), &[path]);
        assert_eq!(report.only("cosmetic-replace").paths, ["value"]);
    }
}

#[test]
fn one_real_edit_outweighs_a_cosmetic_one() {
    let report = edited(json!({ "zone": "A", "size": 1 }), json!({ "zone": "a", "size": 2 }), &["zone", "size"]);
    assert_eq!(report.rules(), ["forced-replace"]);
}

#[test]
fn a_value_that_the_cloud_filled_in_is_put_into_the_code() {
    let asked = thing("a", json!({ "zones": ["a", "b"] }));
    let old = asked.with("outputs", json!({ "zones": ["a", "b", "c"] }));
    let report = run(&[&old], &[replace(&old, &asked, &["zones[2]"])]);
    assert!(code(report.only("cloud-filled-value")).contains(r#"["a", "b", "c"]"#));

    let report = run(&[&old], &[replace(&old, &asked.with_input("zones", json!(["a"])), &["zones[2]"])]);
    assert_eq!(report.rules(), ["forced-replace"]);
}

#[test]
fn a_diamond_has_one_root_and_one_card() {
    let (top, top_step) = root("top");
    let ((left, left_step), (right, right_step)) =
        (follower("left", &[("x", &top)]), follower("right", &[("x", &top)]));
    let (bottom, bottom_step) = follower("bottom", &[("l", &left), ("r", &right)]);
    let files = [export(&[&top, &left, &right, &bottom]), preview(&[top_step, left_step, right_step, bottom_step])];
    let session = session(&[&files[0], &files[1]]);
    let report = session.report(Options::default());
    assert!(report.all("replace-cascade").iter().map(|finding| &finding.root).eq([&Some(top.urn()); 3]));
    let cards = session.view(Options::default()).cards.items;
    assert_eq!(cards.len(), 1);
    assert_eq!(cards[0].chain.items.iter().map(|link| link.depth).collect::<Vec<_>>(), [0, 1, 2, 1]);
}

#[test]
fn several_roots_are_all_named() {
    let ((one, one_step), (two, two_step)) = (root("one"), root("two"));
    let (both, both_step) = follower("both", &[("x", &one), ("y", &two)]);
    let report = run(&[&one, &two, &both], &[one_step, two_step, both_step]);
    assert!(report.only("replace-cascade").text.contains("`one` and `two`"));
}

#[test]
fn a_replace_with_an_edit_of_its_own_is_no_cascade() {
    let (top, top_step) = root("top");
    let old = thing("mixed", json!({ "x": "top-id", "size": 1 })).fed_by("x", &top);
    let step = replace(&old, &old.with_input("x", UNKNOWN).with_input("size", 2), &["x", "size"]);
    let (below, below_step) = follower("below", &[("m", &old)]);
    let report = run(&[&top, &old, &below], &[top_step, step, below_step]);
    assert_eq!(report.all("forced-replace").len(), 2);
    assert_eq!(report.only("replace-cascade").root, Some(old.urn()));
}

#[test]
fn an_edit_to_a_value_that_merely_depends_on_a_replace_is_no_cascade() {
    let (top, top_step) = root("top");
    let old = thing("own", json!({ "label": "blue" })).fed_by("label", &top);
    let report = run(&[&top, &old], &[top_step, replace(&old, &old.with_input("label", "green"), &["label"])]);
    assert!(!report.has("replace-cascade"));
}

#[test]
fn a_known_new_name_carries_a_cascade() {
    let top = thing("top", json!({ "name": "first-name" }));
    let old = thing("user", json!({ "target": "things/first-name" })).fed_by("target", &top);
    let steps = [
        replace(&top, &top.with_input("name", "other-name"), &["name"]),
        replace(&old, &old.with_input("target", "things/other-name"), &["target"]),
    ];
    assert_eq!(run(&[&top, &old], &steps).only("replace-cascade").root, Some(top.urn()));
}

#[test]
fn a_cascade_passes_through_an_update() {
    let (top, top_step) = root("top");
    let relay = thing("relay", json!({ "x": "top-id" })).fed_by("x", &top);
    let (end, end_step) = follower("end", &[("y", &relay)]);
    let relay_step = update(&relay, &relay.with_input("x", UNKNOWN), &["x"]);
    let report = run(&[&top, &relay, &end], &[top_step, relay_step, end_step.clone()]);
    assert_eq!(report.only("replace-cascade").root, Some(top.urn()));

    let report = run(&[&top, &relay, &end], &[update(&relay, &relay.with_input("x", "edit"), &["x"]), end_step]);
    assert!(report.only("unknown-replace").text.contains("may not happen"));
}

#[test]
fn events_alone_give_an_inferred_cascade() {
    for (case, followers) in [("replace-cascade", 2), ("delete-before-replace-dependents", 1)] {
        let report = diagnose_case(&format!("pulumi/{case}"), &["events.jsonl"]);
        let root = &report.only("forced-replace").resources[0];
        let cascades = report.all("replace-cascade");
        assert_eq!(cascades.len(), followers);
        assert!(
            cascades.iter().all(|found| found.root.as_ref() == Some(root) && found.confidence == Confidence::Likely)
        );
    }
}

#[test]
fn a_long_chain_does_not_overflow_the_stack() {
    let (mut entries, mut steps): (Vec<_>, Vec<_>) = [root("n0")].into_iter().unzip();
    for number in 1..4_000 {
        let (entry, step) = follower(&format!("n{number}"), &[("x", &entries[number - 1])]);
        entries.push(entry);
        steps.push(step);
    }
    steps.reverse();
    let file = preview(&steps);
    let small_stack = std::thread::Builder::new().stack_size(256 * 1024);
    let roots = small_stack.spawn(move || {
        let session = session(&[&file]);
        assert_eq!(session.view(Options::default()).cards.items.len(), 1);
        session.report(Options::default()).findings.into_iter().filter_map(|finding| finding.root).collect::<Vec<_>>()
    });
    assert_eq!(roots.unwrap().join().unwrap(), vec![entries[0].urn(); 3_999]);
}

#[test]
fn each_request_is_told_from_the_others() {
    let old = thing("a", json!({ "size": 1 }));
    let title = |old: &Entry, step| run(&[old], &[step]).only("replace-requested").title.clone();
    assert!(title(&old, replace_for(&old, &old, "id")).contains("the command"));
    let tainted = old.with("taint", true);
    assert!(title(&tainted, replace_for(&tainted, &old, "id")).contains("tainted"));
    assert!(title(&old, replace_for(&old, &old, "#initerror")).contains("unhealthy"));
    let triggered = old.with("replacementTrigger", "v1");
    assert!(
        title(&triggered, replace(&triggered, &old.with("replacementTrigger", "v2"), &[]))
            .contains("replacementTrigger")
    );
}

#[test]
fn a_requested_replace_still_lists_the_edits_that_the_engine_skipped() {
    let old = thing("a", json!({ "size": 1 }));
    let report = run(&[&old], &[replace_for(&old, &old.with_input("size", 2), "id")]);
    assert!(report.changes[0].forcing_paths.is_empty());
    assert_eq!(report.changes[0].other_paths, ["size"]);
}

#[test]
fn replace_with_and_deleted_with_follow_their_target() {
    let (top, top_step) = root("top");
    for (option, value) in [("replaceWith", json!([top.urn()])), ("deletedWith", json!(top.urn()))] {
        let tied = thing("tied", json!({})).with(option, value);
        let report = run(&[&top, &tied], &[top_step.clone(), replace_for(&tied, &tied, option)]);
        assert_eq!(report.only("replace-cascade").root, Some(top.urn()));
    }
}

#[test]
fn imports_and_reads_that_disagree_with_the_state() {
    let old = thing("a", json!({}));
    let fix = |old: &Entry, new: &Entry| {
        fix_kinds(run(&[old], &[replace(old, new, &[])]).only("import-mismatch"))[0].to_owned()
    };
    assert_eq!(fix(&old, &old.with("importID", "other")), "remove-import-option");
    assert_eq!(fix(&old, &old.with("external", true)), "state-edit");
    assert_eq!(fix(&old.with("external", true), &old), "import");
    assert!(!run(&[&old], &[replace(&old, &old.with("importID", "a-id"), &[])]).has("import-mismatch"));
}

#[test]
fn a_changed_setting_of_the_default_provider_is_named() {
    let aws = provider("aws", "default_6_45_0", json!({ "region": "us-east-1", "version": "6.45.0" }));
    let old = resource("aws:sns/topic:Topic", "alerts", json!({})).served_by(&aws);
    let mut file: Value =
        serde_json::from_str(&preview(&[replace_for(&old, &old.served_by(&aws.with("id", UNKNOWN)), "provider")]))
            .unwrap();
    file["config"] = json!({ "aws:region": "eu-west-1" });
    let report = diagnose(&[&export(&[&aws, &old]), &file.to_string()]);
    assert!(
        code(report.only("provider-changed")).contains("'aws:region' us-east-1"),
        "{}",
        code(report.only("provider-changed"))
    );
}

#[test]
fn a_replace_without_a_reason_says_what_would_show_it() {
    let old = thing("a", json!({}));
    let report = diagnose(&[&preview(&[replace_deleting_first(&old, &old, &[])])]);
    assert!(code(report.only("unexplained-replace")).contains("pulumi stack export"));
}

#[test]
fn a_crashed_preview_is_never_no_changes() {
    let crash = json!({ "diagnostics": [{ "severity": "error", "message": "error: TypeError: x is not a function" }], "duration": 1 });
    let report = diagnose(&[&export(&[]), &crash.to_string()]);
    assert_eq!(report.verdict.outcome, Outcome::Fails);
    assert!(report.only("run-failed").evidence[0].contains("TypeError"));
    for empty in ["{}", r#"{"steps":[]}"#, r#"{"duration":1,"changeSummary":{}}"#] {
        assert!(
            [Outcome::Unknown, Outcome::Fails].contains(&diagnose(&[&export(&[]), empty]).verdict.outcome),
            "{empty}"
        );
    }
    assert_eq!(diagnose(&[&export(&[]), &preview(&[])]).verdict.outcome, Outcome::NoChanges);
}

#[test]
fn an_export_of_another_moment_is_a_mismatch() {
    let old = thing("a", json!({ "size": 1 }));
    let steps = [update(&old, &old.with_input("size", 2), &["size"])];
    for stale in [vec![], vec![&old.with("id", "other")], vec![&old.with_input("size", 0)]] {
        let report = run(&stale, &steps);
        assert_eq!(
            (report.verdict.outcome, &report.only("inputs-mismatch").resources),
            (Outcome::Unknown, &vec![old.urn()])
        );
    }
    assert_eq!(run(&[&old], &steps).verdict.outcome, Outcome::InPlace);
}

#[test]
fn a_provider_change_is_not_guessed_at_when_the_file_names_no_provider() {
    let report = diagnose_case("pulumi/default-to-explicit-provider", &["error.log"]);
    assert!(report.only("provider-changed").title.ends_with("because its provider changed"));
}
