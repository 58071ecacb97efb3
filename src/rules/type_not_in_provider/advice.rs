//! The ways out when a provider lacks a type.

use semver::Version;

use super::{Asked, Gap};
use crate::analysis::Facts;
use crate::catalog::{Equivalent, Presence};
use crate::fix::{Command, Fix, FixKind, Risk, StateEdit, Step};
use crate::model::pulumi::Urn;
use crate::model::{Quote, Resource, say};
use crate::rules::rejected_types::Rejection;
use crate::rules::version_advice::{rebind_fixes, release, subject, urn_alias, use_package};
use crate::rules::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::sort::Sort;

pub(super) fn pulumi(facts: &Facts, gap: &Gap) -> Vec<Fix> {
    let having = release_with_type(facts, gap);
    let restore = having.map_or_else(
        || {
            say!(
                "In the program, use the release of {} that last deployed this resource.",
                Quote::type_name(gap.package())
            )
            .into()
        },
        |version| use_package(gap.package(), version, gap.span().is_some_and(|span| span.after.is_none())),
    );
    let equivalent = gap
        .counterpart(facts.catalog)
        .and_then(|version| Some((version, facts.catalog.equivalents(gap.token, version).into_iter().next()?)));
    let retype = equivalent.as_ref().map(|(version, equivalent)| retype_steps(gap, version, equivalent));
    let mut fixes = match (gap.asked, retype) {
        (Asked::Planned, _) => vec![
            pin(gap, having, restore)
                .step(say!("Remove any `version` option that names another release."))
                .step(Command::Preview),
        ],
        (Asked::Deleted, retype) => {
            let first = pin(gap, having, restore)
                .step(Command::Preview)
                .caution("If the delete is intended, apply it on that release, then change the version.");
            [Some(first), retype.map(keep_with_alias)].into_iter().flatten().collect()
        }
        (_, Some(retype)) if !gap.arrives_later() => {
            let back = pin(gap, having, restore).steps([Command::Preview, Command::Update]);
            rebind_fixes(facts, &retype).into_iter().chain([back]).collect()
        }
        (_, retype) => rebind_fixes(facts, &[restore]).into_iter().chain(retype.map(keep_with_alias)).collect(),
    };
    let is_retired =
        equivalent.is_none() && !gap.arrives_later() && gap.span().is_some_and(|span| span.after.is_some());
    fixes.extend(if is_retired && gap.asked != Asked::Planned {
        let is_protected = |resource: &Resource| resource.pulumi().is_some_and(|facts| facts.protect);
        forget(gap.resources.iter().map(|resource| (resource.quote(), is_protected(resource))))
    } else {
        having.and_then(|version| edit_version(facts, gap, version))
    });
    fixes.extend(more_files(facts, gap));
    fixes
}

/// A release that has the type: one that the files name if possible, since that is what the user had.
fn release_with_type<'a>(facts: &'a Facts, gap: &Gap) -> Option<&'a Version> {
    let named = [facts.versions.newest_planned(gap.package()), facts.versions.newest_stored(gap.package())];
    let named =
        named.into_iter().flatten().find(|version| facts.catalog.presence(gap.token, version) == Presence::Present);
    named.or_else(|| gap.span().map(|span| if gap.arrives_later() { span.first } else { span.last }))
}

fn pin(gap: &Gap, version: Option<&Version>, restore: Step) -> Fix {
    let title = match version {
        Some(version) => say!("Use {}, which has this type", release(gap.package(), version)),
        None => say!("Use a release that has this type"),
    };
    let kind = if gap.arrives_later() { FixKind::UpgradeProvider } else { FixKind::PinProvider };
    Fix::new(kind, Risk::Safe, title).step(restore)
}

/// Declares the resources under the token that `version` has for them.
fn retype_steps(gap: &Gap, version: &Version, equivalent: &Equivalent) -> Vec<Step> {
    let declare = say!(
        "Declare each {} as {}, under the same name and parent, with a release that has that type, such as {}.",
        Quote::type_name(gap.token),
        Quote::type_name(equivalent.token.as_str()),
        release(gap.package(), version)
    );
    if equivalent.aliased {
        return vec![declare.then("The package aliases the old type by itself.").into()];
    }
    let mut steps: Vec<Step> = gap.resources.iter().filter_map(|resource| alias(resource, &equivalent.token)).collect();
    let by_hand = steps.is_empty().then(|| say!("Give each an alias to the type {}.", Quote::type_name(gap.token)));
    steps.insert(0, declare.then(by_hand).into());
    steps
}

fn alias(resource: &Resource, kind: &str) -> Option<Step> {
    Some(urn_alias(resource, Quote::resource(Urn { kind, ..resource.urn()? }.spell())))
}

fn keep_with_alias(retype: Vec<Step>) -> Fix {
    Fix::new(FixKind::Alias, Risk::Care, "Keep this provider version, and use its name for the type")
        .steps(retype)
        .steps([Command::Preview, Command::Update])
        .caution(
            "Run without a refresh. The two types may take different inputs, so stop if the preview shows a replace.",
        )
}

/// Only where the new version also has every other type that the entry serves.
fn edit_version(facts: &Facts, gap: &Gap, version: &Version) -> Option<Fix> {
    let provider = gap.provider.filter(|provider| gap.asked == Asked::Stored && !provider.is_default)?;
    facts.stack.state.as_ref()?;
    let mut kinds = facts.versions.stored_kinds(provider.urn);
    if !kinds.all(|kind| facts.catalog.presence(kind, version) == Presence::Present) {
        return None;
    }
    let edit =
        StateEdit::SetProviderVersion { provider: Quote::resource(provider.urn), version: Quote::version(version) };
    let title = say!("Set the provider entry to {} in the state", Quote::version(version));
    let fix =
        Fix::new(FixKind::StateEdit, Risk::Care, title).step(Command::BackUpState).step(edit).step(Command::Refresh);
    Some(fix.caution("For when the program cannot be run. The next update sets the program's version again."))
}

fn forget(resources: impl Iterator<Item = (Quote, bool)>) -> Option<Fix> {
    let removals: Vec<_> = resources.map(|(resource, force)| Command::StateRemove { resource, force }).collect();
    (!removals.is_empty()).then(|| {
        Fix::new(FixKind::StateEdit, Risk::Care, "Stop managing what the provider no longer supports")
            .step(Command::BackUpState)
            .steps(removals)
            .caution(
                "Remove it from the code too. The object stays in the cloud, where you must look after it by hand.",
            )
    })
}

fn more_files(facts: &Facts, gap: &Gap) -> Option<Fix> {
    let title = "Find out which release has the type";
    let fix = Fix::new(FixKind::RecheckFiles, Risk::Safe, title);
    match gap.provider.and_then(|provider| provider.version.as_ref()) {
        Some(version) if matches!(gap.presence, Presence::Unknown | Presence::ProbablyAbsent) => {
            let schema =
                Command::SaveSchema { package: Quote::type_name(gap.package()), version: Quote::version(version) };
            Some(fix.step(schema).expect("Added to these files, the schema settles what that release has."))
        }
        None if facts.stack.state.is_none() => {
            let fix = fix.title("Add the stack export");
            Some(fix.step(Command::SaveState).expect("It shows which provider version the state binds this type to."))
        }
        _ => None,
    }
}

/// No Terraform file names a provider's version, so only the error can show this.
pub(super) fn terraform(facts: &Facts, kind: &str, rejection: &Rejection) -> Finding {
    let stored = facts.stack.state.iter().flat_map(|state| &state.resources).filter(|resource| resource.kind == kind);
    let mut resources: Vec<_> = stored.map(Resource::quote).chain(rejection.resources.iter().cloned()).collect();
    resources.order();
    resources.dedup();
    let in_state = rejection.failure.message.contains("reading state")
        || facts.stack.state.iter().flat_map(|state| &state.resources).any(|resource| resource.kind == kind);
    let restore = Fix::new(FixKind::PinProvider, Risk::Safe, "Use a provider release that has this type")
        .step(say!(
            "Restore the version constraint and `.terraform.lock.hcl` with which it last worked, and run `init`."
        ))
        .step(Command::Preview)
        .expect("On that release, move to the type that the provider's upgrade guide names, and then upgrade.");
    let why = if in_state {
        say!(
            "The state still holds {}, but the installed release has dropped the type or is older than it.",
            subject(&resources)
        )
    } else {
        say!("The type is misspelled, belongs to another provider, or is not in the installed release.")
    };
    Finding::new(Severity::Error, "the run failed")
        .outcome(Outcome::Fails)
        .confidence(Confidence::Certain, "the engine's own error says so")
        .because(say!("the installed provider does not have the type {}", Quote::type_name(kind)))
        .why(why)
        .evidence(Evidence::message(Quote::message(&rejection.failure.message)))
        .fix(restore)
        .fix(forget(resources.iter().filter(|_| in_state).map(|resource| (resource.clone(), false))))
        .about(resources)
}
