use foldhash::HashMap;

use super::version_advice::{errors, release, state_is_newer, subject, use_package};
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::versions::{Binding, Provider};
use crate::catalog::{Catalog, ErrorKind};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Failure, Path, Quote, Sentence, say};
use crate::sort::ordered;

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut groups: HashMap<_, Vec<&Failure>> = HashMap::default();
    for (failure, _) in errors(facts, ErrorKind::StateUpgrade) {
        if !state_is_newer(failure) {
            groups
                .entry((&failure.kind, attribute(&failure.message, facts.stack.is_pulumi())))
                .or_default()
                .push(failure);
        }
    }
    if groups.is_empty() {
        return Vec::new();
    }
    let bindings = facts.versions.bindings.iter();
    let stored: HashMap<_, _> =
        bindings.filter_map(|binding| Some((binding.before.as_ref()?.resource.address.as_str(), binding))).collect();
    let findings = ordered(groups).into_iter().filter_map(|((_, attribute), failures)| {
        let addresses = || failures.iter().filter_map(|failure| failure.resource.as_deref());
        let bindings: Vec<_> = addresses().filter_map(|address| stored.get(address).copied()).collect();
        Some(finding(
            facts,
            failures.first()?,
            attribute.map(Path::parse),
            addresses().map(Quote::resource).collect(),
            &bindings,
        ))
    });
    findings.collect()
}

fn finding(
    facts: &Facts,
    failure: &Failure,
    path: Option<Path>,
    resources: Vec<Quote>,
    bindings: &[&Binding],
) -> Finding {
    let old = bindings.first().and_then(|binding| binding.before.as_ref()).map(|before| before.provider.as_ref());
    let new = old
        .and_then(|old| facts.versions.newest_planned(old.package))
        .filter(|new| old.and_then(|old| old.version.as_ref()) != Some(*new));
    let reader = old.zip(new).map_or(say!("the provider"), |(old, new)| release(old.package, new));
    let whose = match (&failure.name, resources.is_empty()) {
        (_, false) => subject(&resources),
        (Some(name), true) => Quote::name(name).into(),
        (None, true) => say!("a resource"),
    };
    let written = old.and_then(|old| Some(release(old.package, old.version.as_ref()?)));
    Finding::new(Severity::Error, "the run failed")
        .outcome(Outcome::Fails)
        .confidence(Confidence::Certain, "the provider's own error says so")
        .because(say!("{} cannot read the saved state of {}", reader, whose))
        .why("A provider first converts what an earlier release saved to its own schema, and that step failed.")
        .why(path.as_ref().map(|path| say!("The value that does not fit is at {}.", path)))
        .why(written.map(|written| say!("The state names {}.", written)))
        .why("Nothing has changed in the cloud, and editing the program's inputs does not help.")
        .paths(&path)
        .evidence(Evidence::message(Quote::message(&failure.message)))
        .fix(go_back(facts, old.filter(|_| new.is_some())))
        .fix(go_forward(old))
        .fix(import_again(facts, &resources, bindings))
        .about(resources)
}

/// `old` is given only when another version is known to have failed: else the state may already name the bad one.
fn go_back(facts: &Facts, old: Option<&Provider>) -> Fix {
    let step = match old.and_then(|old| Some((old.package, old.version.as_ref()?))) {
        Some((package, version)) => use_package(package, version, false),
        None if facts.stack.is_pulumi() => {
            say!("In the program, use the provider release with which an update last succeeded.").into()
        }
        None => {
            say!("Restore the version constraint and `.terraform.lock.hcl` with which it last worked, and run `init`.")
                .into()
        }
    };
    Fix::new(FixKind::PinProvider, Risk::Safe, "Go back to the release that wrote the state")
        .step(step)
        .step(Command::Preview)
}

fn go_forward(old: Option<&Provider>) -> Fix {
    let last = old.and_then(|old| {
        let version = old.version.as_ref()?;
        Some(release(old.package, Catalog::last_of_major(old.package, version.major).filter(|last| *last > version)?))
    });
    let first: Sentence = last.unwrap_or_else(|| "the last release of the old major version".into());
    Fix::new(FixKind::UpgradeProvider, Risk::Safe, "Upgrade by another route")
        .step(say!("Apply once with {}, which rewrites the state. Then try the newest release, which may have mended the conversion.", first))
        .step(Command::Preview)
}

fn import_again(facts: &Facts, resources: &[Quote], bindings: &[&Binding]) -> Option<Fix> {
    let id = || Quote::value("<import id>");
    let stored = bindings.iter().filter_map(|binding| binding.before.as_ref()).map(|before| {
        let resource = before.resource;
        let parent = resource.parent().filter(|_| resource.urn().is_some_and(|urn| !urn.ancestors.is_empty()));
        let provider = (!before.provider.is_default).then(|| Quote::resource(before.provider.urn));
        (resource.quote(), resource.pulumi().is_some_and(|facts| facts.protect), parent.map(Quote::resource), provider)
    });
    let addressed =
        resources.iter().filter(|_| !facts.stack.is_pulumi()).map(|resource| (resource.clone(), false, None, None));
    let steps: Vec<_> = stored
        .chain(addressed)
        .flat_map(|(resource, force, parent, provider)| {
            [
                Command::StateRemove { resource: resource.clone(), force },
                Command::Import { resource, id: id(), parent, provider },
            ]
        })
        .collect();
    (!steps.is_empty()).then(|| {
        Fix::new(FixKind::Import, Risk::Care, "Remove the entry and import it with the new release")
            .step(Command::BackUpState)
            .steps(steps)
            .step(Command::Preview)
            .caution("Check first that the type can be imported. Values that the cloud never returns, such as passwords, are lost from the state.")
    })
}

/// `AttributeName("assets").ElementKeyInt(0).AttributeName("run_worker_first")` as a path of the engine in use.
fn attribute(message: &str, camel_case: bool) -> Option<String> {
    let chain = message.split_whitespace().find(|word| word.contains("AttributeName(\""));
    let Some(chain) = chain else {
        let (name, _) = message.split_once("unsupported attribute \"")?.1.split_once('"')?;
        return Some(spell(name, camel_case));
    };
    let mut path = String::new();
    for (call, argument) in chain.split(')').filter_map(|step| step.rsplit_once('(')) {
        if call.ends_with("AttributeName") {
            path.extend([if path.is_empty() { "" } else { "." }, &spell(argument.trim_matches('"'), camel_case)]);
        } else if call.ends_with("ElementKeyInt") || call.ends_with("ElementKeyString") {
            path.extend(["[", argument, "]"]);
        } else {
            // A member of a set is named by its value, which is no path.
            break;
        }
    }
    (!path.is_empty()).then_some(path)
}

fn spell(name: &str, camel_case: bool) -> String {
    if !camel_case {
        return name.to_owned();
    }
    let after_underscore = std::iter::once(false).chain(name.chars().map(|letter| letter == '_'));
    let letters = name.chars().zip(after_underscore).filter(|(letter, _)| *letter != '_');
    letters.map(|(letter, capital)| if capital { letter.to_ascii_uppercase() } else { letter }).collect()
}
