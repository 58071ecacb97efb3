//! The fix that imports the existing object, with its id where the files show that.

use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::Unowned;
use crate::sealed::analysis::naming::name_paths;
use crate::sealed::catalog::{import_id, physical_name};
use crate::sealed::fix::{Block, Command, Fix, FixKind, Risk};
use crate::sealed::model::{Action, Change, Engine, Quote, Resource, say};
use crate::sealed::rules::importing::{UNKNOWN_ID, input_text, pulumi_step};
use crate::sealed::rules::logged::who;

pub(super) fn fix(facts: &Facts, unowned: &Unowned) -> Fix {
    let failure = unowned.failure;
    let new = unowned.change.and_then(|change| change.new.as_deref());
    let kind = failed_type(unowned);
    let known_id = quoted_id(unowned).or_else(|| filled_id(facts, unowned, kind?, new));
    let id = Quote::value(known_id.as_deref().unwrap_or(UNKNOWN_ID));
    let lacks_blocks = facts.stack.runs_terraform_before(1, 5);
    let step = match (facts.stack.engine, &failure.resource, new) {
        (_, Some(address), _) if lacks_blocks => {
            Command::Import { resource: Quote::resource(address), id, parent: None, provider: None }.into()
        }
        _ if lacks_blocks => say!("Run `terraform import` with its address, and {} as the id.", id).into(),
        (Engine::Terraform | Engine::OpenTofu, Some(address), _) => {
            Block::Import { to: Quote::resource(address), id }.into()
        }
        (_, _, Some(new)) => pulumi_step(facts, new, id),
        _ if facts.stack.engine_is_unknown => {
            say!("Import it with the id {}, through the `import` option or an `import` block.", id).into()
        }
        (Engine::Pulumi, ..) => say!("Give it the option `import`, with the id {}.", id).into(),
        _ => say!("Add an `import` block with its address as `to`, and {} as `id`.", id).into(),
    };
    let mut fix = Fix::new(FixKind::Import, Risk::Care, say!("Import the existing object as {}", who(failure)))
        .step(step)
        .caution(
            "Import it only if nothing else manages it: this stack will overwrite its settings, and can delete it.",
        )
        .expect(say!(
            "The {} no longer creates it. If it shows a replace, your code differs from the object in a property that \
             cannot be updated: do not deploy until that is settled.",
            facts.stack.engine.preview_word()
        ));
    if unowned.change.is_some_and(|change| change.action == Action::Replace) {
        fix = fix.caution("The address still holds the old object, which has to leave the state first.");
    }
    if known_id.is_none()
        && let Some(form) = kind.and_then(|kind| facts.catalog.import_form(kind))
    {
        fix = fix.caution(say!("The provider's documentation gives the id's form as {}.", Quote::value(form)));
    }
    fix
}

pub(super) fn failed_type<'a>(unowned: &Unowned<'a>) -> Option<&'a str> {
    unowned.change.and_then(Change::resource).map(|new| new.kind.as_str()).or_else(|| unowned.failure.logged_type())
}

fn quoted_id(unowned: &Unowned) -> Option<String> {
    if !unowned.error.subject_is_id {
        return None;
    }
    let is_elided = |id: &&String| id.contains("...") || id.contains(['…', '<']);
    Some(unowned.error.subject.as_ref().filter(|id| !is_elided(id))?.replace("***", "<masked>"))
}

/// The id in the type's own form, filled in from the inputs, or else from the name that the error quotes.
fn filled_id(facts: &Facts, unowned: &Unowned, kind: &str, new: Option<&Resource>) -> Option<String> {
    let paths = match new {
        Some(new) if new.inputs.is_known() => name_paths(new),
        _ => physical_name(kind)?.parts.clone(),
    };
    let logged = logged_name(unowned);
    import_id(kind, |path| {
        if let Some(text) = new.and_then(|new| input_text(facts, new, path)) {
            return Some(text);
        }
        let place = paths.iter().position(|name_path| name_path == path)?;
        logged.get(place).map(|part| part.to_string())
    })
}

/// The parts of the name that the error quotes, as in `'www.example.com. (A)'`.
fn logged_name<'a>(unowned: &'a Unowned) -> Vec<&'a str> {
    let name =
        unowned.error.subject.as_deref().or_else(|| bracketed_name(&unowned.failure.message)).unwrap_or_default();
    name.split([' ', '(', ')']).filter(|part| !part.is_empty()).collect()
}

/// The `deployer` of `creating IAM Role (deployer):`.
fn bracketed_name(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once("creating ")?;
    let (object, _) = rest.split_once("):")?;
    let (_, name) = object.split_once('(')?;
    if name.contains([' ', '(']) {
        return None;
    }
    Some(name)
}
