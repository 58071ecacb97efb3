use super::hazard::{ask_for_files, who};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Unowned, is_state_empty, is_state_lost};
use crate::analysis::naming::name_paths;
use crate::catalog::{ErrorKind, import_id, physical_name};
use crate::fix::{Block, Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::pulumi::{ProviderReference, STACK_TYPE, Urn};
use crate::model::terraform::Address;
use crate::model::{Action, Completeness, Detail, FileText, Pronoun, Quote, Resource, Sentence, Value, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    facts.hazards.unowned.iter().map(|unowned| report(facts, unowned)).collect()
}

fn report(facts: &Facts<'_>, unowned: &Unowned<'_>) -> Finding {
    let (failure, subject) = (unowned.failure, who(unowned.failure));
    let base = |headline, because: Sentence| {
        Finding::new(Severity::Error, headline).because(because).outcome(Outcome::Fails).about_failure(failure)
    };
    let creating = say!("Creating {} failed", &subject);
    let rename = Fix::new(FixKind::RenamePhysical, Risk::Safe, say!("Give {} a name that is free", &subject))
        .step(say!("Change the name that it has in the cloud, or leave it out if the provider can generate one."));
    if unowned.is_update {
        return base(say!("Updating {} failed", &subject), say!("something that it adds exists already"))
            .confidence(Confidence::Likely, "the log shows the error, and the resource itself is in the state")
            .why("Another resource, or someone by hand, has already added the same rule, entry or name.")
            .fix(Fix::new(FixKind::RecheckFiles, Risk::Safe, "See what the cloud has now").step(Command::ShowDrift));
    }
    let import = import(facts, unowned);
    let (confidence, reason) = sureness(facts);
    match unowned.error.kind {
        ErrorKind::SoftDeleted => base(creating, say!("a deleted object still holds its name"))
            .confidence(Confidence::Certain, "the log says so")
            .why("The cloud keeps a deleted object of this type for a while, so that it can be restored.")
            .fix(after_restoring(import))
            .fix(rename.caution("Purging the deleted object also frees the name, but destroys it for good.")),
        ErrorKind::NameTaken => base(creating, say!("{} name is taken, perhaps in another account", Pronoun::Its))
            .confidence(Confidence::Certain, "the log says so")
            .why("Names of this type are shared by all customers of the cloud.")
            .fixes([rename, import.caution("This works only if the object is in your own account.")]),
        // It already has an object of its own, which an import would leave to be deleted.
        _ if has_predecessor(facts, unowned) => base(creating, say!("another object has the name that it asks for"))
            .confidence(confidence, reason)
            .why("The new name belongs to an object outside the state, not to the one that this resource has now.")
            .fix(rename),
        _ if confidence == Confidence::Possible => base(creating, say!("the object exists already"))
            .confidence(confidence, reason)
            .why("Either the object is outside the state, or the state owns it and this run renames or replaces it.")
            .why("Importing is right only in the first case.")
            .fix(ask_for_files(facts, "Check whether the state owns it").or_else(|| Some(recheck())))
            .fixes([import, rename]),
        _ => {
            base(creating, say!("the object exists and is not in the state"))
                .confidence(confidence, reason)
                .why("It was made by hand, by another stack, or by a run that failed before recording it.")
                .why("A refresh does not find objects that the state lacks.")
                .fix(is_state_lost(facts).then(recheck))
                .fix(import.caution(
                    is_state_empty(facts).then_some("The state is empty. If it should not be, import nothing."),
                ))
                .fix(rename)
        }
    }
}

fn after_restoring(mut import: Fix) -> Fix {
    import.steps.insert(0, say!("Restore the deleted object in the cloud.").into());
    import
}

fn has_predecessor(facts: &Facts<'_>, unowned: &Unowned<'_>) -> bool {
    let index = unowned.change.and_then(|change| facts.inventory.change_index(&change.address));
    index.is_some_and(|index| {
        facts.change(index).action == Action::Replace || facts.identity.pair_of_new(index).is_some()
    })
}

fn recheck() -> Fix {
    Fix::new(FixKind::RecheckFiles, Risk::Safe, "Check that this is the right state")
        .steps([Command::SaveState, Command::SavePreview])
}

fn sureness(facts: &Facts<'_>) -> (Confidence, &'static str) {
    let stack = facts.stack;
    let run = stack.run.as_ref().filter(|run| run.completeness == Completeness::Complete);
    let has_values = run.is_some_and(|run| matches!(run.detail, Detail::Full | Detail::Values));
    match stack.state.as_ref().is_some_and(|state| !state.cut_off) {
        true if has_values => (Confidence::Certain, "the log shows the error, and no entry of the state has that name"),
        true => {
            (Confidence::Likely, "no entry of the state matches the error, but no preview shows the name asked for")
        }
        false if has_values => {
            (Confidence::Likely, "the log shows the error, and the run deletes nothing of that name")
        }
        false => (Confidence::Possible, "a log alone cannot show whether the state owns the object"),
    }
}

fn import(facts: &Facts<'_>, unowned: &Unowned<'_>) -> Fix {
    let failure = unowned.failure;
    let new = unowned.change.and_then(|change| change.new.as_deref());
    let kind = new.map(|new| new.kind.as_str()).or_else(|| {
        let address = failure.resource.as_deref();
        let named =
            address.and_then(|text| Urn::parse(text).map(|urn| urn.kind).or(Address::parse(text).map(|at| at.kind)));
        named.or(failure.kind.as_deref())
    });
    let quoted = unowned.error.subject.as_ref().filter(|_| unowned.error.subject_is_id);
    let known = quoted.map(|id| id.replace("***", "<masked>")).or_else(|| filled_id(facts, unowned, kind?, new));
    let example = kind.filter(|_| known.is_none()).and_then(|kind| facts.catalog.import_form(kind));
    let id = Quote::value(known.unwrap_or_else(|| "<id of the object>".to_owned()));
    let step = match (&failure.resource, new) {
        (Some(address), _) if !facts.stack.is_pulumi() => Block::Import { to: Quote::resource(address), id }.into(),
        (_, Some(new)) => pulumi_step(facts, new, id),
        _ => say!("Import it with the id {}, through the `import` option or an `import` block.", id).into(),
    };
    let is_replace = unowned.change.is_some_and(|change| change.action == Action::Replace);
    Fix::new(FixKind::Import, Risk::Care, say!("Import the existing object as {}", who(failure)))
        .step(step)
        .caution(
            "Import it only if nothing else manages it: this stack will overwrite its settings, and can delete it.",
        )
        .caution(is_replace.then_some("The address still holds the old object, which has to leave the state first."))
        .caution(
            example.map(|form| say!("The provider's documentation gives the id's form as {}.", Quote::value(form))),
        )
        .expect(say!("The {} no longer creates it. If it shows a replace, your code differs from the object in a property that cannot be updated: do not deploy until that is settled.", facts.stack.engine.preview_word()))
}

/// The command needs the parent and the provider to be in the state already; the option does not.
fn pulumi_step(facts: &Facts<'_>, new: &Resource, id: Quote) -> Step {
    let parent =
        new.parent().map(FileText::as_str).filter(|urn| Urn::parse(urn).is_some_and(|urn| urn.kind != STACK_TYPE));
    let provider = new.provider.as_deref().and_then(ProviderReference::parse).map(|reference| reference.urn);
    let provider = provider.filter(|urn| Urn::parse(urn).is_some_and(|urn| !urn.is_default_provider()));
    let is_new = |urn: &str| {
        facts.inventory.before(urn).is_none() && (facts.stack.state.is_some() || facts.inventory.change(urn).is_some())
    };
    let hides_parent = parent.is_none() && new.urn().is_some_and(|urn| !urn.ancestors.is_empty());
    if hides_parent || parent.into_iter().chain(provider).any(is_new) || facts.inventory.before(&new.address).is_some()
    {
        return Step::option(new, ResourceOption::Import(id));
    }
    let (parent, provider) = (parent.map(Quote::resource), provider.map(Quote::resource));
    Command::Import { resource: new.quote(), id, parent, provider }.into()
}

fn filled_id(facts: &Facts<'_>, unowned: &Unowned<'_>, kind: &str, new: Option<&Resource>) -> Option<String> {
    let parts =
        new.filter(|new| new.inputs.is_known()).map(name_paths).or(physical_name(kind).map(|known| known.parts))?;
    let logged = logged_name(unowned);
    import_id(kind, |path| {
        let own = new.and_then(|new| match new.inputs.lookup(path).filter(|value| !value.is_empty()) {
            Some(Value::Number(number)) => Some(number.to_string()),
            Some(Value::Bool(flag)) => Some(flag.to_string()),
            Some(value) => value.as_text().map(|text| text.to_string()),
            None => facts.inventory.setting_after(new, path).map(|text| text.to_string()),
        });
        own.or_else(|| logged.get(parts.iter().position(|part| part == path)?).map(|part| (*part).to_owned()))
    })
}

/// The parts of the name that the error quotes: `'www.example.com. (A)'`, or `creating IAM Role (deployer):`.
fn logged_name<'a>(unowned: &'a Unowned<'_>) -> Vec<&'a str> {
    let bracketed = || {
        let (_, action) = unowned.failure.message.split_once("creating ")?;
        action.split_once("):")?.0.split_once('(').map(|(_, name)| name).filter(|name| !name.contains([' ', '(']))
    };
    let name = unowned.error.subject.as_deref().or_else(bracketed).unwrap_or_default();
    name.split([' ', '(', ')']).filter(|part| !part.is_empty()).collect()
}
