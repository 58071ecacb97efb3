//! Wording and fixes that the rules about failing and destroying share.

use super::replace::{Replace, named};
use super::{DiffRow, Evidence, Finding, RowRole, identity};
use crate::analysis::{Cause, Facts, Pair};
use crate::catalog::{ErrorKind, KnownError};
use crate::fix::{Alias, Block, Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::pulumi::Urn;
use crate::model::terraform::Address;
use crate::model::{Action, Datum, Detail, Drift, Failure, FileText, Path, Quote, QuoteKind, Resource, Sentence, say};

/// How many resources a piece of evidence names.
pub(super) const MAX_NAMED: usize = 50;

/// With more pairs than this, a hazard points at its pair's fix instead of working it out a second time.
const MAX_SPELLED_PAIRS: usize = 500;

pub(super) const SLID: &str = "This happens when resources are named by their place in a list, and the list changes: \
    name each after what it holds, and keep the names of those that exist.";

/// Each failure of one of these kinds.
pub(super) fn errors_of<'a, 'b>(
    facts: &'b Facts<'a>,
    kinds: &'b [ErrorKind],
) -> impl Iterator<Item = (&'a Failure, &'b KnownError)> {
    let known = facts.errors.iter().filter_map(|(failure, error)| Some((*failure, error.as_ref()?)));
    known.filter(|(_, error)| kinds.contains(&error.kind))
}

/// The resource that failed, as far as the log names it.
pub(super) fn who(failure: &Failure) -> Sentence {
    match (&failure.resource, &failure.name) {
        (Some(address), _) => Quote::resource(address).into(),
        (None, Some(name)) => Quote::name(name).into(),
        (None, None) => say!("a resource"),
    }
}

/// The resource that an error about protection is about. It can be a dependent of the one that the error is reported on.
pub(super) fn protected_address(failure: &Failure, error: &KnownError) -> Option<FileText> {
    let quoted = error.subject.as_deref().filter(|text| Urn::parse(text).is_some() || Address::parse(text).is_some());
    quoted.map(FileText::from).or(failure.resource.clone())
}

/// "`orders`, which it would replace", to end a headline that a cause can follow.
pub(super) fn doomed(facts: &Facts<'_>, old: &Resource) -> Sentence {
    let is_replace = facts.inventory.change(&old.address).is_some_and(|change| change.action == Action::Replace);
    let what = if old.leftover {
        "whose old copy it would delete"
    } else if is_replace {
        "which it would replace"
    } else {
        "which it would delete"
    };
    say!("{}, {}", old.quote(), what)
}

impl Finding {
    pub(super) fn quoting(self, failure: Option<&Failure>) -> Self {
        self.evidence(failure.map(|failure| Evidence::message(Quote::message(&failure.message))))
    }

    /// About the resource that failed, and quoting its error.
    pub(super) fn about_failure(self, failure: &Failure) -> Self {
        self.about(failure.resource.iter().map(Quote::resource)).quoting(Some(failure))
    }
}

pub(super) fn listing(
    title: impl Into<Sentence>,
    items: impl IntoIterator<Item = impl Into<Sentence>>,
) -> Option<Evidence> {
    let items: Vec<_> = items.into_iter().map(Into::into).collect();
    (!items.is_empty()).then(|| Evidence::list(title.into(), items))
}

/// Asks for whichever of the state and the preview is missing. Printed text does not stand in for a preview.
pub(super) fn ask_for_files(facts: &Facts<'_>, title: impl Into<Sentence>) -> Option<Fix> {
    let stack = facts.stack;
    let state = (stack.is_pulumi() && stack.state.is_none()).then_some(Command::SaveState);
    let preview = stack.run.as_ref().is_none_or(|run| run.detail == Detail::Text).then_some(Command::SavePreview);
    let commands: Vec<_> = state.into_iter().chain(preview).collect();
    (!commands.is_empty()).then(|| Fix::new(FixKind::RecheckFiles, Risk::Safe, title).steps(commands))
}

/// Sets an input to a value from one of our tables.
pub(super) fn set_input(resource: &Resource, path: &Path, value: &'static str) -> Step {
    let value = match value.parse() {
        Ok(flag) => Datum::Bool(flag),
        Err(_) if value.bytes().all(|byte| byte.is_ascii_digit()) => Datum::Number(Quote::new(QuoteKind::Prose, value)),
        Err(_) => Datum::Text(Quote::new(QuoteKind::Prose, value)),
    };
    Step::SetInput { target: resource.into(), path: path.quote(), value }
}

/// Whether `old` is still declared, or `address` has an entry already. Either is in the way of an alias or a move.
pub(super) fn is_occupied(facts: &Facts<'_>, old: &Resource, address: &str) -> bool {
    [old.address.as_str(), address]
        .into_iter()
        .filter_map(|at| facts.inventory.change(at))
        .any(|own| own.action == Action::Replace)
}

/// Tells the engine that the declaration at `address` is the entry `old`.
pub(super) fn adopt(facts: &Facts<'_>, old: &Resource, address: Option<&FileText>) -> Fix {
    let pair = facts.inventory.change_index(&old.address).and_then(|index| facts.identity.pair_of_old(index));
    let pair = pair.filter(|pair| Some(&pair.new.address) == address);
    if let Some(fix) = pair.and_then(|pair| identity::rejoin(facts, pair)) {
        return fix;
    }
    let expect = say!("The {} neither creates nor deletes it.", facts.stack.engine.preview_word());
    if let Some(address) = address.filter(|address| is_occupied(facts, old, address)).map(Quote::resource) {
        return Fix::new(FixKind::RevertInput, Risk::Safe, say!("Keep this object under the name {}", old.quote()))
            .step(say!(
                "Declare what {} now asks for as {} again, and give only new items new names.",
                address,
                old.quote()
            ))
            .caution("An alias or a move does not help while both names are in use.")
            .expect(expect);
    }
    if !facts.stack.is_pulumi() {
        let across_types =
            address.and_then(|address| facts.inventory.after(address)).is_some_and(|new| new.kind != old.kind);
        let step: Step = match address.filter(|_| !across_types) {
            Some(address) => Block::Moved { from: old.quote(), to: Quote::resource(address), across_types }.into(),
            None => {
                say!("Move the entry {} to the new address, or forget it and import its object there.", old.quote())
                    .into()
            }
        };
        return Fix::new(FixKind::MovedBlock, Risk::Safe, say!("Move the entry of {}", old.quote()))
            .step(step)
            .expect(expect);
    }
    let urns = old.urn().zip(address.and_then(|address| Urn::parse(address)));
    let name = urns.filter(|(old, new)| Urn { name: old.name, ..*new } == *old).map(|(old, _)| Quote::name(old.name));
    let alias = Alias { old_urn: old.quote(), name, kind: None, parent: None, project: None };
    let step = match address {
        Some(address) => {
            let declared = Resource::new(address.clone(), old.kind.clone(), old.engine.clone());
            Step::option(facts.inventory.after(address).unwrap_or(&declared), ResourceOption::Alias(alias))
        }
        None => say!("Give the new resource the option `aliases`, with the URN {}.", Quote::value(&old.address)).into(),
    };
    Fix::new(FixKind::Alias, Risk::Safe, say!("Add an alias to {}", old.quote())).step(step).expect(expect)
}

/// The way to keep change `index` from deleting anything.
pub(super) fn avoid(facts: &Facts<'_>, index: usize) -> Option<Fix> {
    let change = facts.change(index);
    let fix =
        |kind, title: Sentence, step: &'static str| Some(Fix::new(kind, Risk::Safe, title).step(Sentence::from(step)));
    if facts.identity.explains_shift(index) {
        let title = say!("Keep each instance under a key of its own");
        return fix(
            FixKind::MovedBlock,
            title,
            "Use `for_each` in place of `count`, with a `moved` block for each instance that stays.",
        );
    }
    if let Some(pair) = facts.identity.pair_of_old(index) {
        return rejoin(facts, pair);
    }
    let is_provider_change =
        matches!(facts.causes.get(index).and_then(|causes| causes.first()), Some(Cause::Provider { .. }));
    match change.action {
        Action::Delete if facts.identity.is_tied(&change.address) => {
            let kind = if facts.stack.is_pulumi() { FixKind::Alias } else { FixKind::MovedBlock };
            fix(
                kind,
                say!("If {} was renamed, say so", change.quote()),
                "Find its new name in the commit, and give that resource its old address.",
            )
        }
        Action::Delete => fix(
            FixKind::RevertInput,
            say!("If you did not mean to remove {}, keep it", change.quote()),
            "Put its declaration back as it was, and do not run a destroy.",
        ),
        Action::Replace if is_provider_change => fix(
            FixKind::KeepProvider,
            say!("Keep {} on the provider that it has", change.quote()),
            "Restore its provider, with the same settings.",
        ),
        Action::Replace => revert(facts, index).or_else(|| {
            fix(
                FixKind::RevertInput,
                say!("Avoid replacing {}", change.quote()),
                "Undo what causes the replace, such as a changed input, a flag or a taint.",
            )
        }),
        _ => None,
    }
}

fn rejoin(facts: &Facts<'_>, pair: &Pair<'_>) -> Option<Fix> {
    match pair.new.pulumi() {
        Some(_) if facts.identity.pairs.len() > MAX_SPELLED_PAIRS && pair.kinship.is_none() => Some(Fix::new(
            FixKind::Alias,
            Risk::Safe,
            say!("Apply the fix for the new address of {}", pair.new.quote()),
        )),
        _ => identity::rejoin(facts, pair),
    }
}

/// Undoes the first cause of a replace, if that is a property or a new address.
fn revert(facts: &Facts<'_>, index: usize) -> Option<Fix> {
    let root = match facts.causes.get(index)?.first()? {
        Cause::Cascade { roots, .. } => *roots.first()?,
        _ => index,
    };
    if let Some(pair) = facts.identity.pair_of_new(root) {
        return rejoin(facts, pair);
    }
    let replace = Replace::at(facts, root)?;
    let (paths, source) = match facts.causes.get(root)?.first()? {
        Cause::Edited { paths, .. } | Cause::Unknown { paths, .. } | Cause::Cosmetic { paths, .. } => {
            (paths, &replace.old.inputs)
        }
        Cause::CloudFilled { paths } => (paths, &replace.old.outputs),
        _ => return None,
    };
    Some(replace.restore(say!("Keep {} of {} as it is deployed", named(paths), replace.new.quote()), paths, source))
}

/// Lets an entry leave the state while its object stays.
pub(super) fn abandon(facts: &Facts<'_>, old: &Resource) -> Fix {
    let fix = Fix::new(FixKind::RetainOnDelete, Risk::Care, say!("Stop managing {} without deleting it", old.quote()))
        .caution("The object stays, unmanaged, and is still billed if it costs anything.");
    if facts.stack.is_pulumi() {
        let force = old.pulumi().is_some_and(|facts| facts.protect);
        fix.steps([Command::BackUpState, Command::StateRemove { resource: old.quote(), force }])
    } else {
        fix.step(Block::forget(old))
    }
}

/// What the state had and what the refresh found, at these paths.
pub(super) fn drift_rows<'a>(drift: &Drift, paths: impl IntoIterator<Item = &'a Path>) -> Option<Evidence> {
    let (stored, found) = (&drift.stored, drift.found.as_ref().filter(|found| found.outputs.is_known())?);
    let row = |path| {
        let [before, after] = [stored, found].map(|side| side.outputs.at(path).or(side.inputs.at(path)));
        DiffRow::new(&[stored, found], path, before, after, RowRole::Differs)
    };
    Some(Evidence::rows(paths.into_iter().map(row).collect(), 0))
}
