//! The records that one file gives. What the samples should give is model-labelled.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::FileReader;
use super::unfinished::falls_short;
use crate::sealed::input::decode::Decoded;
use crate::sealed::input::file::SourceFile;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::{Completeness, Engine, Gap, Quote};

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

fn recorded(path: &str) -> String {
    std::fs::read_to_string(tests_folder().join(path)).unwrap()
}

fn sample(path: &str) -> String {
    recorded(&format!("samples/units/{path}"))
}

fn read(text: &str) -> Result<Vec<Reading>, Gap> {
    let source = SourceFile { index: 0, name: Quote::file("file"), path: Vec::new(), placement: Default::default() };
    let contents = FileReader::default().read(&Decoded { text: text.into(), lossy: false }, &source);
    Ok(contents.records?.into_iter().map(|record| record.reading).collect())
}

/// Such as `prod: Complete Replace Update`, with `!` for each error.
fn describe(reading: &Reading) -> String {
    let urn = reading.any_urn.as_deref().and_then(Urn::parse);
    let stack = urn.map(|urn| format!("{}/{}", urn.project, urn.stack));
    let name = reading.label.as_deref().or(stack.as_deref()).unwrap_or("?");
    let mut words = vec![format!("{name}:")];
    if let Some(run) = &reading.run {
        words.push(format!("{:?}", run.completeness));
        words.extend(run.changes.iter().map(|change| format!("{:?}", change.action)).sorted());
    }
    words.extend(reading.failures.iter().map(|_| "!".to_owned()));
    words.join(" ")
}

fn runs(text: &str) -> Vec<String> {
    read(text).unwrap().iter().map(describe).collect()
}

fn sorted_runs(text: &str) -> Vec<String> {
    runs(text).into_iter().sorted().collect()
}

const TERRAGRUNT_UNITS: [&str; 6] = [
    "dev: Complete",
    "docs: Complete",
    "prod/eu: Complete Replace Replace Replace",
    "prod/us: Complete Delete",
    "sandbox: !",
    "staging: Complete Update",
];

#[test]
fn every_format_of_terragrunts_log_gives_its_units() {
    for name in ["run.log", "formats/coloured.log", "formats/json.log", "formats/key-value.log"] {
        let log = sample(&format!("terragrunt/{name}"));
        assert_eq!(sorted_runs(&log), TERRAGRUNT_UNITS, "{name}");
        let in_ci = log.lines().map(|line| format!("plan\tRun\t2026-03-02T09:15:04.1Z {line}\r\n")).join("");
        assert_eq!(sorted_runs(&in_ci), TERRAGRUNT_UNITS, "{name} in CI");
    }
}

#[test]
fn a_unit_of_the_log_reads_as_its_own_output() {
    let facts = |reading: &Reading| {
        let objects: Vec<_> = reading.refreshed.iter().map(|it| (it.address.clone(), it.id.clone())).sorted().collect();
        assert_eq!(objects.len(), 4);
        let outputs = reading.run.as_ref().map(|run| run.changed_outputs.clone());
        let errors: Vec<_> = reading.failures.iter().map(|failure| failure.message.clone()).collect();
        (reading.engine, objects, outputs, errors)
    };
    for unit in read(&sample("terragrunt/run.log")).unwrap() {
        let alone = read(&sample(&format!("terragrunt/alone/{}.txt", unit.label.as_deref().unwrap()))).unwrap();
        assert_eq!(alone.iter().map(facts).collect::<Vec<_>>(), [facts(&unit)]);
    }
}

#[test]
fn a_unit_that_terragrunt_stopped_is_not_clear() {
    let stopped = sorted_runs(&sample("terragrunt/formats/stopped.log"));
    let others: Vec<_> = stopped.iter().filter(|run| !TERRAGRUNT_UNITS.contains(&run.as_str())).collect();
    assert_eq!(others, ["audit: !", "reports: Partial"]);

    let log = sample("terragrunt/run.log");
    let without = |words: &str| log.lines().filter(|line| !line.contains(words)).join("\n");
    assert!(runs(&without("[staging]")).contains(&"staging: Partial".to_owned()));
    assert!(runs(&without("staging")).contains(&"?: Partial".to_owned()));
    let only_terragrunts_error = read(&without("STDERR")).unwrap();
    let failure = only_terragrunts_error.iter().flat_map(|reading| &reading.failures).exactly_one().ok().unwrap();
    assert!(failure.message.starts_with("Resource precondition failed: This size is not on offer."));
}

#[test]
fn streams_that_share_one_output_are_told_apart() {
    let readings = read(&sample("terragrunt/formats/streams.log")).unwrap();
    let whole = readings.iter().filter(|reading| !falls_short(reading)).map(describe).sorted().collect_vec();
    let wanted =
        TERRAGRUNT_UNITS.iter().filter_map(|unit| Some(format!("?: Complete{}", unit.split_once("Complete")?.1)));
    assert_eq!(whole, wanted.sorted().collect_vec());
    assert!(readings.iter().any(|reading| !reading.failures.is_empty()));
    assert!(readings.iter().all(|reading| reading.refreshed.is_empty()));
}

#[test]
fn each_layout_gives_its_runs_in_order() {
    let layouts: [(&str, &[&str]); 11] = [
        ("pulumi/run.log", &["shop/dev: Complete", "shop/prod: Complete Replace", "shop/staging: Complete Update"]),
        (
            "logs/atlantis.md",
            &[
                "billing: Complete Replace",
                "apps/shop/staging: Complete Update",
                "network: Complete",
                "search: !",
                "mail: !",
            ],
        ),
        ("logs/atlantis-one.md", &["apps/shop/staging: Complete Update"]),
        ("logs/tfcmt.md", &["prod: Complete Replace", "dev: Complete", "staging: !"]),
        ("logs/workspaces.log", &["dev: Complete", "prod: Complete Replace", "staging: Complete Update"]),
        (
            "logs/github-jobs.log",
            &["plan (dev): Complete Update", "plan (prod): Complete Replace", "plan (staging): Partial"],
        ),
        ("logs/parallel.log", &["east: Complete Replace", "west: Complete Update"]),
        (
            "logs/terragrunt-old.log",
            &["/live/app: Complete Update", "/live/db: Complete Replace", "/live/dns: !", "/live/mail: Partial"],
        ),
        ("logs/roots.log", &["?: Complete Update", "?: !", "?: Partial", "?: Complete Replace", "?: Complete"]),
        ("logs/mixed-engines.log", &["site/prod: Complete", "?: Complete Replace", "shop/prod: Complete Update"]),
        ("logs/streams.jsonl", &["?: Complete Replace", "?: Partial", "?: Complete Update"]),
    ];
    for (name, wanted) in layouts {
        assert_eq!(runs(&sample(name)), wanted, "{name}");
    }
}

#[test]
fn a_comment_reads_the_same_as_a_browser_shows_it() {
    for name in ["logs/atlantis.md", "logs/tfcmt.md"] {
        let comment = sample(name);
        let marks = ["```diff", "```hcl", "`", "### ", "## ", "**", "<pre><code>", "</code></pre>"];
        let shown = marks.iter().fold(comment.clone(), |text, mark| text.replace(mark, ""));
        assert_eq!(runs(&shown), runs(&comment), "{name}");
    }
}

#[test]
fn a_project_that_a_comment_lists_and_does_not_show_is_partial() {
    let comment = sample("logs/atlantis.md");
    let found = sorted_runs(&comment[..comment.find("### 2.").unwrap()]);
    assert_eq!(found.iter().filter(|run| run.ends_with(": Partial")).count(), 4, "{found:?}");
}

/// One run each, in every form of both engines.
const FORMS: [&str; 10] = [
    "cases/terraform/rename-table/plan.json",
    "cases/terraform/printed-forms/plan.txt",
    "cases/terraform/printed-forms/plan.jsonl",
    "samples/terraform/failed-apply.log",
    "samples/terraform/failed-apply.jsonl",
    "samples/units/terragrunt/alone/dev.txt",
    "samples/pulumi/preview.json",
    "samples/pulumi/preview-diff.txt",
    "samples/pulumi/up.txt",
    "cases/pulumi/rename/events.jsonl",
];

#[test]
fn two_files_in_one_give_the_runs_of_both() {
    for (first, second) in FORMS.iter().cartesian_product(FORMS) {
        let texts = [recorded(first), recorded(second)];
        assert_eq!(runs(&texts.join("\n")), [runs(&texts[0]), runs(&texts[1])].concat(), "{first} and {second}");
    }
}

#[test]
fn a_thousand_units_fit_in_one_file() {
    let phases = ["Refreshing", "Previewing update", "Updating"];
    let phase = |(unit, heading)| {
        format!("{heading} (s{unit}):\n    pulumi:pulumi:Stack shop-s{unit}\nResources:\n    1 unchanged\n\n")
    };
    assert_eq!(read(&(0..1000).cartesian_product(phases).map(phase).join("")).unwrap().len(), 3000);
}

#[test]
fn a_plan_that_is_shown_again_keeps_what_tells_its_unit() {
    let plan = sample("terragrunt/alone/staging.txt");
    let shown = &plan[plan.find("OpenTofu used").unwrap()..];
    let refreshed: Vec<_> = read(&[&plan, shown].concat()).unwrap().iter().map(|it| it.refreshed.len()).collect();
    assert_eq!(refreshed, [4, 4]);
}

#[test]
fn a_run_is_whole_only_when_its_totals_are_what_it_lists() {
    let nothing = "No changes. Your infrastructure matches the configuration.\n";
    let create = "  # a_b.c will be created\n  + resource \"a_b\" \"c\" {}\n";
    let planned = format!("{create}Plan: 1 to add, 0 to change, 0 to destroy.\n");
    let created = "a_b.c: Creating...\na_b.c: Creation complete after 1s\n";
    let row = "Updating (dev):\n    pulumi:pulumi:Stack shop-dev\n +  aws:sqs:Queue jobs created\nResources:\n";
    for (text, wanted) in [
        (format!("We expected:\n{nothing}"), "?: Partial"),
        (format!("We get:\nPlan: 1 to add, 0 to change, 1 to destroy.\nWe expected:\n{nothing}"), "?: Partial"),
        (format!("a_b.c: Refreshing state... [id=1]\nIt hangs. We expected:\n{nothing}"), "?: Partial"),
        (format!("{planned}We expected:\n{nothing}"), "?: Complete Create"),
        (format!("Plan: 1 to add, 0 to change, 0 to destroy.\n{planned}"), "?: Complete Create"),
        (format!("{create}Plan: 1 to import, 1 to add, 0 to change, 0 to destroy.\n"), "?: Partial Create"),
        (format!("{create}Plan: 1 to add, 0 to change, 0 to destroy, 1 to forget.\n"), "?: Partial Create"),
        (format!("{create}Plan: 1 to add, 0 to change, 0 to destroy. Actions: 1 to invoke.\n"), "?: Partial Create"),
        (format!("  # a_b.d was deferred\n{planned}"), "?: Partial Create"),
        (format!("{planned}{created}"), "?: Partial Create"),
        (
            format!("{planned}{created}Apply complete! Resources: 1 added, 0 changed, 0 destroyed.\n"),
            "?: Complete Create",
        ),
        (format!("{row}    + 1 created\n    1 unchanged\n\n"), "shop/dev: Complete Create"),
        (format!("{row}    1 unchanged\n\n"), "shop/dev: Partial Create"),
        (format!("{row}    + 1 created\n    1 errored\n\n"), "shop/dev: Failed Create !"),
        ("Previewing update (acme/shop/dev)\n".to_owned(), "shop/dev: Partial"),
    ] {
        assert_eq!(runs(&text), [wanted], "{text}");
    }
}

#[test]
fn every_form_names_an_invoked_action_and_a_changed_output() {
    for name in ["plan.txt", "plan.json", "plan.jsonl", "apply.jsonl"].map(|form| format!("invoke-{form}")) {
        let run = read(&recorded(&format!("samples/terraform/{name}"))).unwrap().remove(0).run.unwrap();
        assert_eq!(run.completeness, Completeness::Complete, "{name}");
        assert_eq!(run.invoked_actions, ["action.local_command.hi"], "{name}");
    }
    for name in ["alone/docs.txt", "plans/docs/tfplan.json"] {
        let run = read(&sample(&format!("terragrunt/{name}"))).unwrap().remove(0).run.unwrap();
        assert_eq!(run.changed_outputs, ["note"], "{name}");
    }
}

#[test]
fn a_file_that_shows_terraform_gets_no_pulumi_command() {
    for text in ["Terraform has been successfully initialized!\n", r#"{"format_version":"1.2","terraform_ver"#] {
        assert!(read(text).err().unwrap().command.unwrap().starts_with("terraform "), "{text}");
    }
    assert_eq!(read("$ tofu plan\nError: the lock is held\n").unwrap()[0].engine, Some(Engine::OpenTofu));
}

#[test]
fn json_that_ends_a_file_half_way_is_one_more_run() {
    for name in ["cases/terraform/rename-table/plan.json", "samples/pulumi/preview.json"] {
        let whole = recorded(name);
        for length in [1, 12, 40, 90, 400, whole.len() / 2] {
            let readings = read(&[&whole, &whole[..length]].join("\n")).unwrap();
            assert_eq!(readings.iter().map(falls_short).collect::<Vec<_>>(), [false, true], "{name} {length}");
        }
    }
}

/// Every run in it is whole, and replaces and deletes nothing.
fn is_clear(text: &str) -> bool {
    let Ok(readings) = read(text) else { return false };
    let mut runs = readings.iter().filter_map(|reading| reading.run.as_ref()).peekable();
    let removes_nothing = runs.peek().is_some() && runs.all(|run| !run.changes.iter().any(|it| it.action.removes()));
    removes_nothing && !readings.iter().any(falls_short)
}

fn add_files(folder: &Path, texts: &mut Vec<(PathBuf, String)>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted() {
        if path.is_dir() {
            add_files(&path, texts);
        } else if let Ok(text) = std::fs::read_to_string(&path) {
            texts.push((path, text));
        }
    }
}

/// The recorded files that hold one run, which is not clear.
static UNCLEAR_RUNS: LazyLock<Vec<(PathBuf, String)>> = LazyLock::new(|| {
    let mut texts = Vec::new();
    add_files(&tests_folder().join("cases"), &mut texts);
    add_files(&tests_folder().join("samples"), &mut texts);
    let is_one_run =
        |text: &str| read(text).is_ok_and(|readings| matches!(&readings[..], [only] if only.run.is_some()));
    texts.retain(|(_, text)| is_one_run(text) && !is_clear(text));
    texts
});

/// What comes before the cut is all that a clear run would print: the engine has summed up a plan, and has not begun
/// its apply, its error or its warning.
fn is_exempt(kept: &str, lost: &str) -> bool {
    let has_summary = ["Plan:", "No changes.", "\"change_summary\""].iter().any(|words| kept.contains(words));
    let has_begun_apply = ["apply_start", "ing... ", "ing...\n"].iter().any(|words| kept.contains(words));
    let trouble = ["Error", "\"error\"", "Resource targeting"];
    has_summary && !has_begun_apply && trouble.iter().any(|words| lost.contains(words) && !kept.contains(words))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_cut_makes_a_run_clear(file: Index, place: Index, is_at_line: bool, keeps_start: bool) {
        let (path, text) = file.get(&UNCLEAR_RUNS);
        let at = text.floor_char_boundary(place.index(text.len()));
        let at = if is_at_line { text[..at].rfind('\n').map_or(at, |end| end + 1) } else { at };
        let (start, end) = text.split_at(at);
        let is_cleared = if keeps_start { is_clear(start) && !is_exempt(start, end) } else { is_clear(end) };
        prop_assert!(!is_cleared, "{} at byte {at}", path.display());
    }

    #[test]
    fn no_cut_makes_a_terragrunt_log_clear(place: Index) {
        let log = sample("terragrunt/formats/key-value.log");
        prop_assert!(!is_clear(&log[..log.floor_char_boundary(place.index(log.len()))]));
    }
}
