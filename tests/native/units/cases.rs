//! Runs the cases in `tests/cases/units` through the command line.

use std::collections::BTreeMap;

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{diagnose_in_case, recorded, unit_cases};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Expect {
    units: BTreeMap<String, String>,
    /// Whether each list has entries.
    comparison: BTreeMap<String, bool>,
    gate: bool,
    says: Vec<String>,
    never_says: Vec<String>,
}

#[test]
fn every_case_meets_its_expectations() {
    for case in unit_cases() {
        let expect: Expect = serde_json::from_str(&recorded(&format!("{case}/expect.json"))).unwrap();
        let output = diagnose_in_case(&case, &["--format", "json", "--fail-on", "destroys,fails,unknown"]);
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(!expect.gate || output.status.code() == Some(1), "{case}");
        for (name, outcome) in expect.units {
            let units = report["units"].as_array().unwrap().iter();
            let named = units.filter(|unit| unit["name"].as_str().unwrap().contains(&name));
            assert_eq!(Vec::from_iter(named.map(|unit| &unit["verdict"]["outcome"])), [&outcome], "{case}: {name}");
        }
        for (fate, has_entries) in expect.comparison {
            assert_eq!(!report["comparison"][&fate].as_array().unwrap().is_empty(), has_entries, "{case}: {fate}");
        }
        let says = |pattern: &String| Regex::new(pattern).unwrap().is_match(&report.to_string());
        assert!(expect.says.iter().all(says) && !expect.never_says.iter().any(says), "{case}");
    }
}
