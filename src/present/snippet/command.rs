//! Pulumi's commands, each with the release that it needs.

use super::Dialect;
use super::options::template_note;
use super::shell::Line;
use super::text::{Part, Text};
use crate::report::view;
use crate::sealed::{Command, Quote, Sentence, Urn, say};

pub(super) fn render(command: &Command, dialect: Dialect<'_>) -> view::SpelledStep {
    let (text, line) = spell(command, dialect);
    dialect.step(&text.then(line.notes(dialect.shell)), Some(line.snippet(dialect.shell)))
}

fn spell(command: &Command, dialect: Dialect<'_>) -> (Sentence, Line) {
    let text = |quote: &Quote| dialect.text(quote);
    let fixed = |text: &'static str, line: &'static str| (text.into(), Line::new(line));
    match command {
        Command::BackUpState => fixed(
            "Back up the state, and keep the file private. `pulumi stack import --file state-backup.json` restores it.",
            "pulumi stack export --file state-backup.json",
        ),
        Command::Preview => fixed("Preview, and read the result before you deploy.", "pulumi preview --diff"),
        Command::SavePreview => {
            fixed("Save a full preview.", "pulumi preview --json --show-sames --show-replacement-steps > preview.json")
        }
        Command::SaveState => fixed("Export the state.", "pulumi stack export --file export.json"),
        Command::Update => fixed("Deploy, without a refresh.", "pulumi up --refresh=false"),
        Command::UpdateTarget(resource) => (
            say!("Deploy {} alone, without a refresh.", resource),
            Line::new("pulumi up --refresh=false --target").word(text(resource)),
        ),
        Command::Refresh => fixed("Bring the state up to date with the cloud.", "pulumi refresh"),
        Command::ShowDrift => (
            say!("Save what a refresh would find. This changes nothing, and needs Pulumi 3.105 or later."),
            Line::new("pulumi refresh --preview-only --json > refresh.jsonl")
                .with("PULUMI_ENABLE_STREAMING_JSON_PREVIEW"),
        ),
        Command::RefreshRunProgram => fixed(
            "Refresh with the providers and settings that the program has now. Use Pulumi 3.175 or later.",
            "pulumi refresh --run-program",
        ),
        Command::RefreshRunProgramByEnvironment => (
            say!(
                "If another tool runs Pulumi for you, set this variable for it, and put its command in place of \
                 `pulumi refresh`. Use Pulumi 3.175 or later."
            ),
            Line::new("pulumi refresh").with("PULUMI_RUN_PROGRAM"),
        ),
        Command::ClearPendingCreates => fixed(
            "Forget the unfinished creates. This needs Pulumi 3.39 or later.",
            "pulumi refresh --clear-pending-creates",
        ),
        Command::ImportPendingCreate { resource, id } => (
            say!("Record the object that was created for {}. This needs Pulumi 3.39 or later.", resource)
                .then(template_note(id, dialect)),
            Line::new("pulumi refresh --import-pending-creates")
                .word(text(resource))
                .plain("--import-pending-creates")
                .word(text(id)),
        ),
        Command::Import { resource, id, parent, provider } => (
            say!("Import the existing object as {}.", resource).then(template_note(id, dialect)),
            import(resource, id, [("parent=", "--parent", parent), ("provider=", "--provider", provider)], dialect),
        ),
        Command::StateRemove { resource, force } => (
            say!("Remove {} from the state. Its object stays.", resource),
            Line::new("pulumi state delete").plain(if *force { "--force" } else { "" }).word(text(resource)),
        ),
        Command::StateMove { from, to } => (
            say!("Rename {} in the state. This needs Pulumi 3.26 or later.", from),
            Line::new("pulumi state rename").operands([text(from), Text::masked(&dialect.wording.resource(to).name)]),
        ),
        Command::StateRepair => fixed(
            "Have Pulumi reorder the state and drop dangling references. This needs Pulumi 3.136 or later.",
            "pulumi state repair",
        ),
        Command::Unprotect(resource) => (
            say!("Lift the protection of {} in the state.", resource),
            Line::new("pulumi state unprotect").word(text(resource)),
        ),
        Command::Untaint(resource) => (
            say!("Withdraw the request to replace {}. This needs Pulumi 3.192 or later.", resource),
            Line::new("pulumi state untaint").word(text(resource)),
        ),
        Command::RenameStack { project, stack } => rename_stack(project, stack, dialect),
        Command::SetConfig { key, value } => {
            let is_path = dialect.wording.show(key).contains(['.', '[']);
            let line = Line::new("pulumi config set").plain(if is_path { "--path" } else { "" });
            (say!("Set {} for this stack.", key), line.operands([text(key), text(value)]))
        }
        Command::SaveSchema { package, version } => (
            say!("Save the schema of release {} of {}, and add it to the files.", version, package),
            Line::new("pulumi package get-schema")
                .operands([text(package).then(Text::masked("@")).then(text(version))])
                .plain("> schema.json"),
        ),
    }
}

/// `links` has, for the parent and the provider: a label for generated code, the flag, and the URN.
fn import(
    resource: &Quote,
    id: &Quote,
    links: [(&str, &'static str, &Option<Quote>); 2],
    dialect: Dialect<'_>,
) -> Line {
    // Without the first flag, the import protects the resource.
    let mut line = Line::new("pulumi import --protect=false --generate-code=false");
    for (label, flag, urn) in links {
        if let Some(urn) = urn {
            line = line.plain(flag).word(Text::masked(label).then(dialect.text(urn)));
        }
    }
    let shown = dialect.wording.show(resource);
    let (kind, name) = Urn::parse(&shown).map_or(("", &*shown), |urn| (urn.kind, urn.name));
    line.operands([Text::masked(kind), Text::masked(name), dialect.text(id)])
}

fn rename_stack(project: &Quote, stack: &Quote, dialect: Dialect<'_>) -> (Sentence, Line) {
    let slash = || Text::masked("/");
    let organization = Text::from(Part::Placeholder("ORGANIZATION"));
    let name = organization.then(slash()).then(dialect.text(project)).then(slash()).then(dialect.text(stack));
    let text = say!(
        "Move the stack to the project {}. `ORGANIZATION` stands for the stack's organization. On a self-managed \
         backend that is the word `organization`, and this needs Pulumi 3.69 or later.",
        project
    );
    (text, Line::new("pulumi stack rename").word(name))
}
