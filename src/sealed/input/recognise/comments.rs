//! Cuts the pull request comments of Atlantis and tfcmt into their projects, as Markdown or as a browser shows them.

use super::section::{Expected, Headed, Origin, Section, cut_at_headings};
use super::workspaces::DEFAULT_WORKSPACE;
use crate::sealed::input::decode::{Prefixed, clean};
use crate::sealed::model::FileText;

const TFCMT_TITLES: [&str; 5] = ["Plan Result", "Plan Failed", "Apply Result", "Apply Succeeded", "Apply Failed"];
const FAILURE_TITLES: [&str; 4] = ["Plan Error", "Plan Failed", "Apply Error", "Apply Failed"];
/// What tfcmt puts around its summary, and writes for the characters in it. The ampersand must come last.
const MARKUP: [(&str, &str); 8] = [
    ("<pre><code>", ""),
    ("</code></pre>", ""),
    ("&#34;", "\""),
    ("&#39;", "'"),
    ("&#43;", "+"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
];

struct ProjectHeading {
    unit: Option<FileText>,
    expected: Expected,
}

pub(super) fn split(section: Section) -> Vec<Section> {
    let mut expected = Expected::Run;
    let Headed { preamble, parts } = cut_at_headings(&section.text, |line| {
        let line = Prefixed::parse(line).text.trim();
        if let Some((command, _)) = atlantis_command(line) {
            // Atlantis heads the projects of a policy check or an import in the same way.
            expected = if matches!(command, "Plan" | "Apply") { Expected::Run } else { Expected::Anything };
        }
        atlantis_heading(line, expected).or_else(|| tfcmt_heading(line))
    });
    let mut sections = vec![Section { text: preamble, origin: section.origin.clone() }];
    for (ProjectHeading { unit, expected }, text) in parts {
        let text = without_markup(text);
        let origin = Origin { unit, expected, complaint: complaint(&text), ..section.origin.clone() };
        sections.push(Section { text, origin });
    }
    sections
}

/// The command in `Ran Plan for …`, and what follows.
fn atlantis_command(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("Ran ")?.split_once(" for ")
}

/// `### 2. project: a dir: b workspace: c`, or the same in the list above the projects or after the command.
fn atlantis_heading(line: &str, expected: Expected) -> Option<ProjectHeading> {
    let fields = match atlantis_command(line) {
        Some((_, fields)) => fields,
        None => line.trim_start_matches(|letter: char| letter.is_ascii_digit() || "#. ".contains(letter)),
    };
    let (place, workspace) = fields.split_once(" workspace: ")?;
    let name = match place.strip_prefix("project: ") {
        Some(named) => named.split_once(" dir: ")?.0,
        None => place.strip_prefix("dir: ")?,
    };
    let name = name.trim_matches('`');
    let workspace = workspace.split_whitespace().next()?.trim_matches('`');
    let unit = if workspace == DEFAULT_WORKSPACE { name.into() } else { format!("{name}/{workspace}").into() };
    Some(ProjectHeading { unit: Some(unit), expected })
}

/// `## :x: Plan Failed (target)`
fn tfcmt_heading(line: &str) -> Option<ProjectHeading> {
    let title = without_decoration(line);
    let rest = TFCMT_TITLES.iter().find_map(|words| title.strip_prefix(words))?;
    let target = rest.strip_prefix(" (").and_then(|rest| rest.strip_suffix(')'));
    let is_heading = target.is_some() || (rest.is_empty() && line.starts_with('#'));
    if !is_heading {
        return None;
    }
    Some(ProjectHeading { unit: target.map(FileText::from), expected: Expected::Run })
}

/// Without the marks of a heading or of bold text, and without an emoji or its code.
fn without_decoration(line: &str) -> &str {
    let line = line.trim_start_matches(|letter: char| !letter.is_ascii() || "#* ".contains(letter));
    line.strip_prefix(':').and_then(|code| code.split_once(": ")).map_or(line, |(_, title)| title)
}

fn without_markup(text: FileText) -> FileText {
    if !text.contains("<pre><code>") {
        return text;
    }
    MARKUP.iter().fold(text.to_string(), |text, (markup, plain)| text.replace(markup, plain)).into()
}

/// What the comment says from the title of a failure on.
fn complaint(text: &FileText) -> Option<FileText> {
    let is_title = |line: &str| FAILURE_TITLES.iter().any(|title| without_decoration(line).starts_with(title));
    let cleaned = clean(text);
    let mut lines = cleaned.lines().skip_while(|line| !is_title(line));
    let title = without_decoration(lines.next()?).replace("**", "");
    let ends_project =
        |line: &str| line == "---" || matches!(without_decoration(line), "Plan Summary" | "Apply Summary");
    let said = lines.take_while(|line| !ends_project(line)).filter(|line| !line.starts_with(['<', '[']));
    Some(said.fold(title, |text, line| text + "\n" + line).into())
}
