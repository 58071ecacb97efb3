//! The command line, as scripts and people use it.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};
use serde_json::{Value, json};

use crate::support::pulumi::{preview, replace, resource};
use crate::support::{cases_folder, recorded};

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyreplace"));
    command.args(arguments).current_dir(cases_folder().join("pulumi/database-replaced"));
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(arguments: &[&str], input: &str) -> Output {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[test]
fn fail_on_sets_the_exit_status() {
    let status = |outcomes| run(&["diagnose", "export.json", "preview.json", "--fail-on", outcomes], "").status.code();
    assert_eq!([status("fails,destroys"), status("unknown"), status("destroy")], [Some(1), Some(0), Some(2)]);
}

#[test]
fn reads_standard_input_in_the_language_asked_for() {
    let output =
        run(&["diagnose", "-", "--format", "json", "--language", "go"], &recorded("pulumi/rename/preview.json"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["findings"][0]["fixes"][0]["steps"][0]["language"], "go");
}

#[test]
fn a_bad_file_is_named_and_the_others_are_used() {
    let output = run(&["diagnose", "missing.json", "preview.json"], "");
    assert_eq!(output.status.code(), Some(0));
    for part in ["DESTROYS", "missing.json", "no such file"] {
        assert!(text(&output.stdout).contains(part), "{part}");
    }
}

#[test]
fn no_usable_file_is_an_error_that_gives_the_right_command() {
    let output = run(&["diagnose", "-"], "Dear diary, hunter2-is-my-password");
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(2), ""));
    assert!(text(&output.stderr).contains("pulumi preview --json") && !text(&output.stderr).contains("hunter2"));
}

#[test]
fn explain_prints_a_page_or_lists_the_rules() {
    assert!(text(&run(&["explain", "renamed"], "").stdout).starts_with("# "));
    let unknown = run(&["explain", "nonsense"], "");
    assert!(unknown.status.code() == Some(2) && text(&unknown.stderr).contains("name-collision"));
}

#[test]
fn help_has_examples() {
    assert!(text(&run(&["--help"], "").stdout).contains("whyreplace diagnose export.json preview.json"));
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let coloured = |variables: &[(&str, &str)]| {
        command(&["diagnose", "preview.json"]).envs(variables.iter().copied()).output().unwrap().stdout.contains(&0x1b)
    };
    assert!(!coloured(&[]) && coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = command(&["diagnose", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(recorded("pulumi/rename/preview.json").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
}

#[test]
fn hostile_names_and_values_stay_text() {
    let hostile = "``<img src=x onerror=1>[a](b)\n# heading\n```\u{1b}[2J\u{9b}2J\u{202e}|$HOME::x`";
    let old = resource("acme:index:Thing", hostile, json!({ "size": hostile }));
    let file = preview(&[replace(&old, &old.with_input("size", "2"), &["size"])]);
    for format in ["text", "markdown", "json"] {
        let output =
            command(&["diagnose", "-", "--format", format]).env("CLICOLOR_FORCE", "1").spawn().and_then(|mut child| {
                child.stdin.take().unwrap().write_all(file.as_bytes())?;
                child.wait_with_output()
            });
        let output = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(
            output.contains("onerror") && !output.contains("\u{1b}[2J") && !output.contains(['\u{9b}', '\u{202e}']),
            "{format}"
        );
        if format == "markdown" {
            let events: Vec<_> = Parser::new(&output).collect();
            let as_markup = |event: &&Event<'_>| match event {
                Event::Html(html) | Event::InlineHtml(html) => html.contains("img"),
                Event::Start(tag) => {
                    matches!(tag, Tag::Link { .. } | Tag::Heading { level: HeadingLevel::H1, .. })
                }
                _ => false,
            };
            assert_eq!(events.iter().find(as_markup), None);
        }
    }
}
