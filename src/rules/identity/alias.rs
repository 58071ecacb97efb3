//! Pulumi's ways of keeping an object whose URN changes.

use std::ops::Range;

use semver::Version;

use super::outlook::Outlook;
use crate::analysis::{Basis, Facts, Move, Pair};
use crate::catalog::Kinship;
use crate::fix::{Alias, Command, Fix, FixKind, OldParent, ResourceOption, Risk, StateEdit, Step};
use crate::model::pulumi::{STACK_TYPE, Token, Urn};
use crate::model::{Quote, Role, say};

/// These releases drop the ancestors from an alias that names no parent.
const LOSES_PARENTS: Range<Version> = Version::new(3, 43, 0)..Version::new(3, 72, 0);

/// `family` is every matched descendant, when `pair` is the topmost.
pub(super) fn fixes(facts: &Facts<'_>, pair: &Pair<'_>, family: &[&Pair<'_>], outlook: &Outlook) -> Vec<Fix> {
    if !can_alias(pair) {
        return across_resources(pair);
    }
    if let Some(top) = pair.top.map(|top| &facts.identity.pairs[top]).filter(|top| can_alias(top)) {
        let title = say!("Apply the fix for {}, which covers this resource", top.new.quote());
        return vec![Fix::new(FixKind::Alias, Risk::Safe, title).expect(&outlook.expect)];
    }
    let members = || [pair].into_iter().chain(family.iter().copied().filter(|member| can_alias(member)));
    let steps: Vec<_> = members().filter_map(|member| step(facts, member)).collect();
    let inheriting = members().count() - steps.len() > usize::from(pair.new.kind == STACK_TYPE);
    let title = match &steps[..] {
        [Step::SetOptions { target, .. }] => say!("Add an alias to {}", &target.resource),
        several => say!("Add aliases to {} resources", several.len()),
    };
    let unsure = matches!(pair.basis, Basis::SimilarInputs | Basis::Inputs | Basis::LogicalName | Basis::Children);
    let alias = Fix::new(FixKind::Alias, Risk::Safe, title)
        .steps(steps)
        .caution(&outlook.warning)
        .caution(inheriting.then_some("The other resources inside it inherit the alias."))
        .caution(unsure.then(|| {
            say!("This is right only if {} is meant to be the object that was {}.", pair.new.quote(), pair.old.quote())
        }))
        .caution((pair.kinship == Some(Kinship::Unrelated)).then_some(
            "No provider release that we know links these two types: read the next preview before you run the update.",
        ))
        .expect(if family.is_empty() {
            outlook.expect.clone()
        } else {
            say!("None of these resources is created or deleted.")
        });
    let mut fixes = vec![alias];
    if pair.kind == Move::Project {
        fixes.extend(for_project(pair));
    } else if pair.basis != Basis::SimilarInputs {
        fixes.push(in_state(pair, members(), outlook));
    }
    fixes
}

/// An alias hands the old object's id and state to the new type's provider, which must be able to read them.
fn can_alias(pair: &Pair<'_>) -> bool {
    let same_package = Token::parse(&pair.old.kind).package == Token::parse(&pair.new.kind).package;
    match pair.kinship {
        Some(Kinship::Different) => false,
        Some(Kinship::Unrelated) => same_package,
        _ => true,
    }
}

/// The alias that this resource needs of its own; `None` when it inherits one, or cannot have one.
fn step(facts: &Facts<'_>, pair: &Pair<'_>) -> Option<Step> {
    let (old, new) = pair.old.urn().zip(pair.new.urn()).filter(|(old, _)| old.kind != STACK_TYPE)?;
    let parent = pair.parent.map(|parent| &facts.identity.pairs[parent]);
    let parents = parent.and_then(|parent| parent.old.urn().zip(parent.new.urn()));
    let inherited = parents.filter(|(parent, _)| parent.kind != STACK_TYPE).map(|(old_parent, new_parent)| {
        let name =
            new.name.strip_prefix(new_parent.name).map_or(new.name.to_owned(), |rest| [old_parent.name, rest].concat());
        Urn { ancestors: old.ancestors, name: &name, ..new }.spell()
    });
    if inherited.is_some_and(|urn| pair.old.address == *urn) {
        return None;
    }
    let differs = |old: &str, new: &str, quote: fn(String) -> Quote| (old != new).then(|| quote(old.to_owned()));
    let old_parent = pair.old.parent().filter(|_| !old.ancestors.is_empty()).map(Quote::resource);
    let cli = facts.versions.cli();
    let mut own_parents = [pair.old, pair.new].into_iter().filter_map(|side| Urn::parse(side.parent()?));
    let needs_whole_urn = !old.ancestors.is_empty()
        && (old_parent.is_none()
            || cli.is_some_and(|cli| LOSES_PARENTS.contains(cli))
            || own_parents.any(|parent| parent.misleads_aliases()));
    let whole = Alias { old_urn: pair.old.quote(), name: None, kind: None, parent: None, project: None };
    let alias = match needs_whole_urn {
        true => whole,
        false => Alias {
            name: differs(old.name, new.name, Quote::name),
            kind: differs(old.kind, new.kind, Quote::type_name),
            parent: (old.ancestors != new.ancestors).then(|| old_parent.map_or(OldParent::None, OldParent::Resource)),
            project: differs(old.project, new.project, Quote::name),
            ..whole
        },
    };
    Some(Step::option(pair.new, ResourceOption::Alias(alias)))
}

fn in_state<'a>(pair: &Pair<'_>, members: impl Iterator<Item = &'a Pair<'a>>, outlook: &Outlook) -> Fix {
    let edits = members.map(|member| StateEdit::Rewrite {
        old: member.old.quote(),
        new: member.new.quote(),
        new_parent: member.new.parent().map(Quote::resource),
    });
    Fix::new(FixKind::StateEdit, Risk::Care, "Change the URN in the state instead")
        .caution("This is for when you cannot change the program. Each stack of the program needs its own edit.")
        .step(Command::BackUpState)
        .steps(edits)
        .expect(if pair.new.role != Role::Component {
            outlook.expect.clone()
        } else {
            say!("Nothing inside it is created or deleted.")
        })
}

fn for_project(pair: &Pair<'_>) -> Vec<Fix> {
    let Some((old, new)) = pair.old.urn().zip(pair.new.urn()) else { return Vec::new() };
    let restore = say!("Set `name` in `Pulumi.yaml` back to {}.", Quote::name(old.project));
    let settled = "Nothing is created or deleted.";
    vec![
        Fix::new(FixKind::RevertInput, Risk::Safe, "Keep the old project name").step(restore.clone()).expect(settled),
        Fix::new(FixKind::RenameStack, Risk::Care, "Move the stack to the new project")
            .caution("This needs a backend that files stacks by project: Pulumi Cloud, or your own after `pulumi state upgrade`.")
            .step(restore)
            .step(Command::BackUpState)
            .step(Command::RenameStack { project: Quote::name(new.project), stack: Quote::name(new.stack) })
            .step(say!("Set `name` in `Pulumi.yaml` to {} again, and rename the keys of the stack's configuration that start with the old name.", Quote::name(new.project)))
            .expect(settled),
    ]
}

/// The two types do not read each other's state.
fn across_resources(pair: &Pair<'_>) -> Vec<Fix> {
    let keep = Fix::new(FixKind::RevertInput, Risk::Safe, "Keep the old type")
        .caution("Do not add an alias: it would hand this object to a type that cannot manage it.")
        .step(say!("Declare {} as {} again.", pair.new.quote(), pair.old.type_quote()))
        .expect(say!("{} is neither created nor deleted.", pair.old.quote()));
    let id = pair.old.id.as_ref().filter(|_| pair.kinship != Some(Kinship::Different));
    let import = id.map(|id| {
        Fix::new(FixKind::Import, Risk::Care, "Hand the object over to the new type")
            .caution("The new type may want its id in another form: see the Import section of its documentation.")
            .step(Command::BackUpState)
            .step(Command::StateRemove { resource: pair.old.quote(), force: false })
            .step(Step::option(pair.new, ResourceOption::Import(Quote::value(id))))
            .expect(say!("{} is imported, and nothing is deleted.", pair.new.quote()))
    });
    [keep].into_iter().chain(import).collect()
}
