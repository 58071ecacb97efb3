//! Every bundle that a release wrote opens whole. Never rewrite the files in `tests/bundles/`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex_lite::Regex;
use serde_json::{Value, json};
use whyreplace::report::Options;
use whyreplace::report::view::plain;

use crate::support::session;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn findings_of(bundle: &Value) -> impl Iterator<Item = &Value> {
    items(&bundle["cards"]).flat_map(|card| items(&card["findings"]))
}

/// What a finding in a bundle and one in a report both have, under the same names.
fn shared_fields(finding: &Value) -> Value {
    let fields = ["rule", "severity", "confidence", "paths", "root", "pairs"].map(|key| &finding[key]);
    let fixes = items(&finding["fixes"]).map(|fix| json!([fix["kind"], fix["risk"], items(&fix["steps"]).count() > 0]));
    json!([fields, Vec::from_iter(items(&finding["resources"])), Vec::from_iter(fixes)])
}

fn check_changes(bundle: &Value, report: &Value) {
    let written = items(&bundle["changes"]).map(|change| {
        let paths =
            |role| Vec::from_iter(items(&change["rows"]).filter(|row| row["role"] == role).map(|row| &row["path"]));
        json!([change["resource"], change["action"], change["order"], paths("forces"), paths("updates")])
    });
    let opened = items(&report["changes"])
        .map(|change| json!(["resource", "action", "order", "forcingPaths", "otherPaths"].map(|key| &change[key])));
    assert_eq!(Vec::from_iter(opened), Vec::from_iter(written));
}

/// The sentences of a bundle that a report repeats.
fn sentences(bundle: &Value) -> Vec<&str> {
    let mut texts = vec![&bundle["verdict"]];
    texts.extend(items(&bundle["gaps"]).flat_map(|gap| [&gap["text"], &gap["command"]]));
    for finding in findings_of(bundle) {
        texts.extend(["headline", "because", "effect", "why", "confidenceReason", "bug"].map(|key| &finding[key]));
        for evidence in items(&finding["evidence"]) {
            texts.push(&evidence["text"]);
            texts.extend(items(&evidence["items"]));
            texts.extend(items(&evidence["rows"]).map(|row| &row["path"]));
        }
        for fix in items(&finding["fixes"]) {
            texts.extend(["title", "caution", "expect", "undo"].map(|key| &fix[key]));
            texts.extend(items(&fix["steps"]).map(|step| &step["text"]));
        }
    }
    texts.into_iter().filter_map(Value::as_str).collect()
}

fn check_opens_whole(text: &str, user_text: &Regex) {
    let bundle: Value = serde_json::from_str(text).unwrap();
    let session = session(&[text]);
    let report = json!(session.report(Options::default()));
    assert_eq!(report["verdict"]["outcome"], bundle["outcome"]);
    check_changes(&bundle, &report);
    assert_eq!(
        Vec::from_iter(items(&report["findings"]).map(shared_fields)),
        Vec::from_iter(findings_of(&bundle).map(shared_fields))
    );

    let said = report.to_string().to_lowercase().replace('\\', "");
    assert!(!said.contains("(left out)") && !said.contains("cannot show this step"));
    for words in sentences(&bundle).into_iter().flat_map(|sentence| user_text.split(sentence)) {
        assert!(said.contains(&words.to_lowercase().replace('\\', "")), "lost: {words}");
    }

    let view = session.view(Options::default());
    assert_eq!(view.cards.items.len(), items(&bundle["cards"]).count());
    assert_eq!(view.versions.total(), items(&bundle["versions"]).count());
    assert!(view.cards.items.iter().all(|card| !plain(&card.headline).is_empty()));
}

#[test]
fn every_version_1_bundle_opens_whole() {
    let user_text = Regex::new(r"\{[a-z]+:(\\.|[^\\}])*\}").unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bundles/version-1");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 134);
    for path in paths {
        println!("{}", path.display());
        check_opens_whole(&fs::read_to_string(path).unwrap(), &user_text);
    }
}

#[test]
fn a_version_2_bundle_opens_with_every_unit() {
    let text = include_str!("../bundles/version-2-mixed-engines.json");
    let (bundle, report): (Value, _) =
        (serde_json::from_str(text).unwrap(), json!(session(&[text]).report(Options::default())));
    let written = items(&bundle["units"]).map(|unit| [&unit["unit"], &unit["engine"], &unit["outcome"]]);
    let opened = items(&report["units"]).map(|unit| [&unit["name"], &unit["engine"], &unit["verdict"]["outcome"]]);
    assert_eq!(Vec::from_iter(opened), Vec::from_iter(written));
    assert_eq!(
        Vec::from_iter(items(&report["findings"]).map(shared_fields)),
        Vec::from_iter(items(&bundle["units"]).flat_map(findings_of).map(shared_fields))
    );
}

#[test]
fn a_version_2_bundle_opens_with_every_repeat() {
    let report = session(&[include_str!("../bundles/version-2-repeats.json")]).report(Options::default());
    let changed: BTreeSet<_> = report.changes.iter().map(|change| &change.resource).collect();
    assert_eq!((changed.len(), report.findings.len(), report.stand_ins.len()), (150, 300, 1));
    assert_eq!(BTreeSet::from_iter(report.findings.iter().flat_map(|finding| &finding.resources)), changed);
    for finding in &report.findings {
        assert!(finding.title.contains(&format!("`{}`", finding.resources[0].rsplit("::").next().unwrap())));
    }
}
