//! Deletes and creates that may be renames, where the files do not show which became which.

use super::fix_kind;
use crate::sealed::analysis::{Facts, Tie};
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::{Engine, Pronoun, Quote, Resource, Sentence, count, list, say};
use crate::sealed::rules::{Confidence, Evidence, Finding, Severity};

pub(super) fn report(facts: &Facts, tie: &Tie) -> Finding {
    let engine = facts.stack.engine;
    let finding = if tie.compared { look_alikes(engine, tie) } else { uncompared(engine, tie) };
    finding.about(quotes(&tie.old)).about(quotes(&tie.new))
}

fn look_alikes(engine: Engine, tie: &Tie) -> Finding {
    let created = count(tie.new.len(), "look-alike", "look-alikes");
    let headline = say!("{} will be deleted and {} created", list(quotes(&tie.old)), created);
    let fix = Fix::new(fix_kind(engine), Risk::Safe, "Match them from your code's history")
        .step(say!(
            "Look up in the commit which old name became which new one, and give each resource {}.",
            remedy(engine)
        ))
        .expect("None of them is created or deleted.");
    Finding::new(Severity::Warning, headline)
        .because("of what looks like a rename, though the files do not show which resource became which")
        .confidence(Confidence::Possible, "several resources match equally well")
        .effect("The old objects are deleted with whatever they hold.")
        .why(
            "Their inputs are the same, and no name in the cloud tells them apart. A wrong match would bind your code \
             to the wrong object, so none is given.",
        )
        .evidence(named_list("Deleted", &tie.old))
        .evidence(named_list("Candidates among the created", &tie.new))
        .fix(fix)
}

fn uncompared(engine: Engine, tie: &Tie) -> Finding {
    let (deleted, created) = (list(quotes(&tie.old)), list(quotes(&tie.new)));
    let because = if deleted == created {
        say!("{} is created again under another parent or project, which this text does not show", Pronoun::It)
    } else {
        say!("of what may be a rename to {}", created)
    };
    let fix =
        Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the file that shows their inputs").step(Command::SavePreview);
    Finding::new(Severity::Warning, say!("{} will be deleted", deleted))
        .because(because)
        .confidence(Confidence::Possible, "only the type is known to be the same")
        .why(say!(
            "They have one type, but these files hold no inputs to compare. If it is a rename, it needs {}.",
            remedy(engine)
        ))
        .fix(fix)
}

fn remedy(engine: Engine) -> &'static str {
    match engine {
        Engine::Pulumi => "an alias to its old name and parent",
        Engine::Terraform | Engine::OpenTofu => "a `moved` block from its old address",
    }
}

fn named_list(title: &'static str, resources: &[&Resource]) -> Evidence {
    Evidence::list(title.into(), quotes(resources).map(Sentence::from).collect())
}

fn quotes(resources: &[&Resource]) -> impl Iterator<Item = Quote> {
    resources.iter().map(|resource| resource.quote())
}
