//! Writes all moves of a unit as one file to add to the program.

mod blocks;
mod list;
mod notes;
mod outlook;
mod transform;

use itertools::Itertools;

use self::notes::Notes;
use self::outlook::Outlook;
use super::{Dialect, render};
use crate::diagnosis::{Engine, FixKind, Risk};
use crate::report::view::MoveFile;
use crate::sealed::{
    Command, Diagnosis, Fix, MASK, Move, MoveEdit, Moves, OpenFix, Quote, ResourceOption, Sentence, Step, count, say,
};

/// What one kind of file is made of.
struct Layout {
    name: &'static str,
    /// What opens a line of comment.
    comment: &'static str,
    /// What to do with the file.
    usage: Sentence,
    /// The line that the program needs beside the file.
    loader: Option<&'static str>,
    body: String,
}

/// `None` when the unit has no move.
pub(crate) fn write(diagnosis: &Diagnosis, dialect: Dialect<'_>) -> Option<MoveFile> {
    let Moves { ready, mut open } = diagnosis.moves();
    let (ready, unfinished): (Vec<_>, Vec<_>) = ready.into_iter().partition(|each| is_whole(&each.edit, dialect));
    let steps = || open.iter().flat_map(|open| &open.fix.steps);
    let moves_state = open.iter().any(|open| open.fix.kind == FixKind::MoveState)
        || steps().any(|step| matches!(step, Step::Run(Command::StateMove { .. })));
    let has_held_blocks = steps().any(|step| matches!(step, Step::AddBlocks(_)));
    let awaits_keys = has_held_blocks && open.iter().any(|open| open.fix.kind == FixKind::MovedBlock);
    if ready.is_empty() && unfinished.is_empty() && !moves_state && !awaits_keys {
        return None;
    }
    open.splice(..0, to_finish(unfinished));

    let layout = match dialect.engine {
        _ if ready.is_empty() => steps_alone(),
        Engine::Terraform | Engine::OpenTofu => blocks::layout(&ready, dialect),
        Engine::Pulumi => transform::layout(&ready, dialect).unwrap_or_else(|| list::layout(&ready, dialect)),
    };
    let mut notes = Notes::new(layout.comment, dialect);
    notes.say(0, &say!("The moves for {}, written by whyreplace.", &diagnosis.unit).then(&layout.usage));
    if let Some(loader) = layout.loader {
        notes.code(2, loader);
    }
    if !layout.comment.is_empty() {
        notes.say(0, &say!("If an earlier file has this name, do not replace it: add these moves to it."));
    }
    notes.gap();
    let outlook = Outlook::new(diagnosis, &ready);
    let at_risk = outlook.at_risk();
    if !open.is_empty() {
        tell_what_is_open(&mut notes, &open, dialect);
        if diagnosis.findings().any(|finding| finding.choice.is_some()) {
            notes.gap();
            notes.say(
                0,
                &say!("Say which became which, on the page or with `--pair OLD NEW`, and write this file anew."),
            );
        }
        notes.gap();
    } else if at_risk == 0 {
        notes.say(0, &say!("Nothing is left open."));
    }
    outlook.tell(&mut notes, !open.is_empty());

    Some(MoveFile {
        name: layout.name.to_owned(),
        text: [notes.finish(), layout.body].iter().filter(|part| !part.is_empty()).join("\n"),
        summary: dialect.wording.rich(&summary(ready.len(), open.len(), at_risk, diagnosis.engine).then(layout.usage)),
        loader: layout.loader.map(str::to_owned),
    })
}

/// Whether it can be written with nothing for the user to fill in.
fn is_whole(edit: &MoveEdit, dialect: Dialect<'_>) -> bool {
    let is_shown = |urn: &Quote| !dialect.wording.show(urn).contains(MASK);
    match edit {
        MoveEdit::Block(block) => super::hcl::is_whole(block, dialect),
        MoveEdit::Alias(..) | MoveEdit::InheritedAlias { .. } => {
            edit.urns().is_some_and(|(old, new)| is_shown(old) && is_shown(new))
        }
    }
}

fn to_finish(unfinished: Vec<Move>) -> Option<OpenFix> {
    let mut steps = Vec::new();
    for Move { edit, .. } in unfinished {
        match edit {
            MoveEdit::Block(block) => steps.push(block.into()),
            MoveEdit::Alias(target, alias) => {
                steps.push(Step::SetOptions { target, options: vec![ResourceOption::Alias(alias)] });
            }
            MoveEdit::InheritedAlias { .. } => {}
        }
    }
    if steps.is_empty() {
        return None;
    }
    let fix = Fix::new(FixKind::MovedBlock, Risk::Care, "Make the moves that this file cannot hold");
    Some(OpenFix { fix: fix.steps(steps), is_remainder: false })
}

fn steps_alone() -> Layout {
    let usage = say!("It holds steps to follow, and nothing to add to the program.");
    Layout { name: "moves.txt", comment: "", usage, loader: None, body: String::new() }
}

fn summary(ready: usize, open: usize, at_risk: usize, engine: Engine) -> Sentence {
    let written = match engine {
        Engine::Pulumi => count(ready, "alias", "aliases"),
        Engine::Terraform | Engine::OpenTofu => count(ready, "block", "blocks"),
    };
    let caveat = match (open, at_risk) {
        (0, 0) => return say!("It has {}, and nothing is left open.", written),
        (0, _) => say!("{} may still be replaced or deleted", count(at_risk, "resource", "resources")),
        _ => say!("{} still open", count(open, "point is", "points are")),
    };
    if ready == 0 { say!("{}.", caveat) } else { say!("It has {}. {}: read the top of the file.", written, caveat) }
}

fn tell_what_is_open(notes: &mut Notes<'_>, open: &[OpenFix], dialect: Dialect<'_>) {
    notes.say(0, &say!("STILL OPEN. Settle each of these before you deploy:"));
    for (place, OpenFix { fix, is_remainder }) in open.iter().enumerate() {
        notes.gap();
        let title = if *is_remainder { say!("Finish the moves in this file") } else { fix.title.clone() };
        notes.say(0, &say!("{}. {}.", place + 1, title));
        if !fix.caution.is_empty() {
            notes.say(3, &fix.caution);
        }
        for step in &fix.steps {
            notes.step(3, &render(step, dialect));
        }
    }
}

/// The moves under a comment for each degree of doubt, those to check first. Each is spelled by `spell`.
fn by_doubt(moves: &[Move], mut notes: Notes<'_>, between: &str, spell: impl Fn(&MoveEdit) -> String) -> String {
    let mut doubts: Vec<_> = moves.iter().map(|each| each.doubt.as_ref()).unique().collect();
    doubts.sort_by_key(Option::is_none);
    let mut groups = Vec::new();
    for &doubt in &doubts {
        match doubt {
            Some(reason) => notes.say(0, &say!("Check these. Each rests on an inference: {}.", reason)),
            None if doubts.len() > 1 => notes.say(0, &say!("These are certain.")),
            None => {}
        }
        let alike = moves.iter().filter(|each| each.doubt.as_ref() == doubt);
        groups.push(notes.finish() + &alike.map(|each| spell(&each.edit)).join(between) + "\n");
    }
    groups.join("\n")
}
