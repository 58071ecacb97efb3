//! Finds fixes that ask for opposite things.

use foldhash::HashMap;

use crate::sealed::fix::{Block, Command, Fix, FixKind, ResourceOption, Risk, StateEdit, Step};
use crate::sealed::model::{Datum, Quote, Sentence, say};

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
    CreateFirst(bool),
    Protected(bool),
    Forgotten,
    /// Any release from some minimum on: the newest serves all who ask.
    Recent,
}

/// How a step needs one matter to be.
type Demand<'a> = (Matter<'a>, Choice<'a>);

/// A matter as the first fix to ask has settled it.
struct Decision<'a> {
    choice: Choice<'a>,
    fix: &'a Fix,
}

/// The fixes that go together, and a note on those left out.
pub(super) fn settle<'a>(fixes: impl Iterator<Item = &'a Fix>) -> (Vec<&'a Fix>, Option<Fix>) {
    let mut decisions = HashMap::default();
    let (mut kept, mut notes) = (Vec::new(), Vec::new());
    for fix in fixes {
        // What follows a deploy may reverse what came before it.
        let demands: Vec<_> = fix.steps.iter().take_while(|step| **step != super::DEPLOY).flat_map(demands).collect();
        if let Some(note) = describe_clash(fix, &demands, &decisions) {
            notes.push(note);
            continue;
        }
        for (matter, choice) in demands {
            decisions.entry(matter).or_insert(Decision { choice, fix });
        }
        kept.push(fix);
    }
    if notes.is_empty() {
        return (kept, None);
    }
    let note = Fix::new(FixKind::RecheckFiles, Risk::Care, "Decide between fixes that clash")
        .caution("This plan leaves their findings unfixed. Choose another fix for each before you deploy.")
        .steps(notes);
    (kept, Some(note))
}

fn describe_clash<'a>(
    fix: &Fix,
    demands: &[Demand<'a>],
    decisions: &HashMap<Matter<'a>, Decision<'a>>,
) -> Option<Sentence> {
    for (matter, choice) in demands {
        if let Some(earlier) = decisions.get(matter)
            && earlier.choice != *choice
        {
            let (title, winner) = (&fix.title, &earlier.fix.title);
            return Some(say!("Left out: “{}”. It disagrees with “{}” about {}.", title, winner, matter.describe()));
        }
    }
    None
}

fn demands(step: &Step) -> Vec<Demand<'_>> {
    match step {
        Step::SetOptions { target, options } => {
            options.iter().flat_map(|option| option_demands(&target.resource, option)).collect()
        }
        Step::SetInput { target, path, value } => vec![(Matter::Input(&target.resource, path), Choice::Value(value))],
        Step::UsePackage { package, or_later: true, .. } => vec![(Matter::Release(package), Choice::Recent)],
        Step::UsePackage { package, version, .. } => vec![(Matter::Release(package), Choice::Named(version))],
        Step::AddBlocks(blocks) => blocks.iter().flat_map(block_demands).collect(),
        Step::Run(Command::StateMove { from, to }) => moved(from, to),
        Step::Run(Command::Import { resource, id, .. }) => {
            vec![(Matter::Object(resource), Choice::Named(id))]
        }
        Step::Run(Command::StateRemove { resource, .. }) => {
            vec![(Matter::Entry(resource), Choice::Forgotten)]
        }
        Step::Run(Command::SetConfig { key, value }) => vec![(Matter::Setting(key), Choice::Named(value))],
        Step::EditState(edits) => edits.iter().flat_map(edit_demands).collect(),
        _ => Vec::new(),
    }
}

fn block_demands(block: &Block) -> Vec<Demand<'_>> {
    match block {
        Block::Moved { from, to, .. } => moved(from, to),
        Block::Import { to, id } => vec![(Matter::Object(to), Choice::Named(id))],
        Block::Removed { from } => vec![(Matter::Entry(from), Choice::Forgotten)],
        Block::ProviderSetting { .. } => Vec::new(),
    }
}

fn option_demands<'a>(resource: &'a Quote, option: &'a ResourceOption) -> Vec<Demand<'a>> {
    match option {
        ResourceOption::Alias(alias) => moved(&alias.old_urn, resource),
        ResourceOption::Import(id) => vec![(Matter::Object(resource), Choice::Named(id))],
        ResourceOption::DeleteBeforeReplace => vec![(Matter::Order(resource), Choice::CreateFirst(false))],
        ResourceOption::CreateBeforeDestroy(on) => vec![(Matter::Order(resource), Choice::CreateFirst(*on))],
        ResourceOption::Protect(on) => vec![(Matter::Protection(resource), Choice::Protected(*on))],
        ResourceOption::IgnoreChanges(_) => Vec::new(),
    }
}

fn edit_demands(edit: &StateEdit) -> Vec<Demand<'_>> {
    match edit {
        StateEdit::Rewrite { old, new, .. } => moved(old, new),
        StateEdit::Forget { resource } => vec![(Matter::Entry(resource), Choice::Forgotten)],
        StateEdit::SetProviderVersion { provider, version } => {
            vec![(Matter::Release(provider), Choice::Named(version))]
        }
        _ => Vec::new(),
    }
}

fn moved<'a>(old: &'a Quote, new: &'a Quote) -> Vec<Demand<'a>> {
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
