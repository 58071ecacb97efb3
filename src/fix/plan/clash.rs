//! Finds fixes that ask for opposite things.

use foldhash::HashMap;

use crate::fix::{Block, Command, Fix, FixKind, ResourceOption, Risk, StateEdit, Step};
use crate::model::{Datum, Quote, Sentence, say};

/// Something that can be only one way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Matter<'a> {
    /// What becomes of a state entry.
    Entry(&'a Quote),
    /// Which object a declaration stands for.
    Object(&'a Quote),
    Order(&'a Quote),
    Protection(&'a Quote),
    Input(&'a Quote, &'a Quote),
    Release(&'a Quote),
    Setting(&'a Quote),
}

#[derive(Clone, Copy, PartialEq)]
enum Choice<'a> {
    Named(&'a Quote),
    Value(&'a Datum),
    Flag(bool),
    Forgotten,
    /// Any release from some minimum on: the newest serves all who ask.
    Recent,
}

type Claim<'a> = (Matter<'a>, Choice<'a>);

/// The fixes that go together, and a note on those left out.
pub(super) fn settle<'a>(fixes: impl Iterator<Item = &'a Fix>) -> (Vec<&'a Fix>, Option<Fix>) {
    let mut settled: HashMap<Matter<'a>, (Choice<'a>, &'a Fix)> = HashMap::default();
    let (mut kept, mut notes) = (Vec::new(), Vec::new());
    for fix in fixes {
        // What follows a deploy may reverse what came before it.
        let claims: Vec<_> = fix.steps.iter().take_while(|step| **step != super::DEPLOY).flat_map(claims).collect();
        let clash = claims.iter().find_map(|(matter, choice)| {
            settled.get(matter).filter(|(earlier, _)| earlier != choice).map(|(_, winner)| (matter, winner))
        });
        if let Some((matter, winner)) = clash {
            let (title, matter) = (&fix.title, matter.describe());
            notes.push(say!("Left out: “{}”. It disagrees with “{}” about {}.", title, &winner.title, matter));
            continue;
        }
        for (matter, choice) in claims {
            settled.entry(matter).or_insert((choice, fix));
        }
        kept.push(fix);
    }
    let note = Fix::new(FixKind::RecheckFiles, Risk::Care, "Decide between fixes that clash")
        .caution("This plan leaves their findings unfixed. Choose another fix for each before you deploy.");
    (kept, (!notes.is_empty()).then(|| note.steps(notes)))
}

fn claims(step: &Step) -> Vec<Claim<'_>> {
    match step {
        Step::SetOptions { target, options } => {
            options.iter().flat_map(|option| option_claims(&target.resource, option)).collect()
        }
        Step::SetInput { target, path, value } => vec![(Matter::Input(&target.resource, path), Choice::Value(value))],
        Step::UsePackage { package, or_later: true, .. } => vec![(Matter::Release(package), Choice::Recent)],
        Step::UsePackage { package, version, .. } => vec![(Matter::Release(package), Choice::Named(version))],
        Step::AddBlocks(blocks) => blocks.iter().flat_map(block_claims).collect(),
        Step::Run(Command::StateMove { from, to }) => moved(from, to),
        Step::Run(Command::Import { resource, id, .. }) => {
            vec![(Matter::Object(resource), Choice::Named(id))]
        }
        Step::Run(Command::StateRemove { resource, .. }) => {
            vec![(Matter::Entry(resource), Choice::Forgotten)]
        }
        Step::Run(Command::SetConfig { key, value }) => vec![(Matter::Setting(key), Choice::Named(value))],
        Step::EditState(edits) => edits.iter().flat_map(edit_claims).collect(),
        _ => Vec::new(),
    }
}

fn block_claims(block: &Block) -> Vec<Claim<'_>> {
    match block {
        Block::Moved { from, to, .. } => moved(from, to),
        Block::Import { to, id } => vec![(Matter::Object(to), Choice::Named(id))],
        Block::Removed { from } => vec![(Matter::Entry(from), Choice::Forgotten)],
        Block::ProviderSetting { .. } => Vec::new(),
    }
}

fn option_claims<'a>(resource: &'a Quote, option: &'a ResourceOption) -> Vec<Claim<'a>> {
    match option {
        ResourceOption::Alias(alias) => moved(&alias.old_urn, resource),
        ResourceOption::Import(id) => vec![(Matter::Object(resource), Choice::Named(id))],
        ResourceOption::DeleteBeforeReplace => vec![(Matter::Order(resource), Choice::Flag(false))],
        ResourceOption::CreateBeforeDestroy(on) => vec![(Matter::Order(resource), Choice::Flag(*on))],
        ResourceOption::Protect(on) => vec![(Matter::Protection(resource), Choice::Flag(*on))],
        ResourceOption::IgnoreChanges(_) => Vec::new(),
    }
}

fn edit_claims(edit: &StateEdit) -> Vec<Claim<'_>> {
    match edit {
        StateEdit::Rewrite { old, new, .. } => moved(old, new),
        StateEdit::Forget { resource } => vec![(Matter::Entry(resource), Choice::Forgotten)],
        StateEdit::SetProviderVersion { provider, version } => {
            vec![(Matter::Release(provider), Choice::Named(version))]
        }
        _ => Vec::new(),
    }
}

fn moved<'a>(old: &'a Quote, new: &'a Quote) -> Vec<Claim<'a>> {
    vec![(Matter::Entry(old), Choice::Named(new)), (Matter::Object(new), Choice::Named(old))]
}

impl Matter<'_> {
    fn describe(self) -> Sentence {
        match self {
            Self::Entry(resource) => say!("what becomes of {}", resource),
            Self::Object(resource) => say!("which object {} stands for", resource),
            Self::Order(resource) => say!("whether the old {} is deleted first", resource),
            Self::Protection(resource) => say!("whether {} is protected", resource),
            Self::Input(resource, path) => say!("{} of {}", path, resource),
            Self::Release(package) => say!("the release of {}", package),
            Self::Setting(key) => say!("the setting {}", key),
        }
    }
}
