//! What holds for any input. The seed is fixed, so a failure can be run again.

use std::fs;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use whyreplace::InputFile;
use whyreplace::report::Options;

use super::{actions, alone, case, printed, report};
use crate::support::{Findings, cases_folder, diagnose, file};

/// Each recorded Pulumi case's folder and files.
static CASES: LazyLock<Vec<(String, Vec<String>)>> = LazyLock::new(|| {
    let names = |folder| {
        let mut names: Vec<_> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != "expect.json" && !name.ends_with(".md"));
        names.sort();
        names
    };
    let root = cases_folder().join("pulumi");
    names(root.clone()).into_iter().map(|case| (case.clone(), names(root.join(case)))).collect()
});

fn sample() -> impl Strategy<Value = String> {
    let recorded = CASES.iter().flat_map(|(folder, names)| names.iter().map(move |name| format!("{folder}/{name}")));
    let texts = vec!["preview-steps.txt", "preview-terminal.txt", "up.txt", "up-diff.txt", "preview-refresh.txt"];
    prop_oneof![2 => select(recorded.collect::<Vec<_>>()).prop_map(|path| case(&path)), 1 => select(texts).prop_map(printed)]
}

/// A sample with some stretches replaced by pieces that mean something to a parser.
fn mangled() -> impl Strategy<Value = Vec<u8>> {
    let pieces =
        vec!["", "\n", "\"", "\\", "{", "]", "null", "::", "$", "é", "\x1b[", "  ", " => ", "[99]: ", "error: "];
    (sample(), prop::collection::vec((any::<Index>(), 0..40_usize, select(pieces)), 1..6)).prop_map(|(text, edits)| {
        let mut bytes = text.into_bytes();
        for (at, length, piece) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), piece.bytes());
        }
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_files_give_a_report(contents in prop::collection::vec(prop_oneof![9 => mangled(), 1 => any::<Vec<u8>>()], 1..4)) {
        let files = contents.iter().map(|content| file("file", content.clone())).collect();
        let session = whyreplace::diagnose(files);
        prop_assert_eq!(session.report(Options::default()).files.len(), contents.len());
        prop_assert!(!session.markdown(Options::default()).contains('\x1b'));
    }

    #[test]
    fn the_order_of_the_files_changes_nothing(
        (folder, names) in select(CASES.clone()),
        stranger in sample(),
        swaps in any::<[Index; 6]>(),
    ) {
        let files = || -> Vec<InputFile> {
            let own = names.iter().map(|name| file(name, case(&format!("{folder}/{name}"))));
            own.chain([file("stranger", stranger.clone())]).collect()
        };
        let mut shuffled = files();
        for swap in swaps {
            shuffled.swap(0, swap.index(names.len() + 1));
        }
        prop_assert_eq!(report(shuffled), report(files()));
    }
}

#[test]
fn the_document_and_the_stream_of_one_preview_agree() {
    let has_both = |names: &Vec<String>| {
        ["preview.json", "events.jsonl"].iter().all(|wanted| names.iter().any(|name| name == wanted))
    };
    let folders: Vec<_> = CASES.iter().filter(|(_, names)| has_both(names)).collect();
    assert!(folders.len() > 10);
    for (folder, _) in folders {
        let [document, stream] = ["preview.json", "events.jsonl"].map(|name| {
            let mut report = diagnose(&[&case(&format!("{folder}/export.json")), &case(&format!("{folder}/{name}"))]);
            // The document hides these.
            report.changes.retain(|change| change.action != "delete-leftover");
            report
        });
        assert_eq!(actions(&document), actions(&stream), "{folder}");
        assert!(document.changes.iter().all(|change| stream.changes.contains(change)), "{folder}");
        assert_eq!((document.verdict.outcome, document.rules()), (stream.verdict.outcome, stream.rules()), "{folder}");
    }
}

#[test]
fn every_recorded_file_is_read_without_a_remark() {
    for (folder, names) in CASES.iter() {
        for name in names {
            let got = alone(case(&format!("{folder}/{name}")));
            assert_eq!((&got.files[0].problem, &got.files[0].note), (&None, &None), "{folder}/{name}");
        }
    }
}
