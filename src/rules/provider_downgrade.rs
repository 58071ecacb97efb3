use super::version_advice::{equivalent_in, state_is_newer};
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::versions::Move;
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Failure, Quote, list, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let downgrades = facts.versions.moves.iter().filter(|step| step.to < step.from);
    let mut findings: Vec<_> = downgrades.map(|downgrade| seen(facts, downgrade)).collect();
    let refusals: Vec<_> = facts.stack.failures.iter().filter(|failure| state_is_newer(failure)).collect();
    findings.extend(refusals.first().map(|first| {
        logged(facts, first).about(refusals.iter().filter_map(|failure| failure.resource.as_ref()).map(Quote::resource))
    }));
    findings
}

fn seen(facts: &Facts, downgrade: &Move) -> Finding {
    let (lost, removed) = (downgrade.lost_kinds(facts.catalog), downgrade.removed());
    let is_patch = (downgrade.from.major, downgrade.from.minor) == (downgrade.to.major, downgrade.to.minor);
    let severity = if is_patch && lost.is_empty() && removed.is_empty() { Severity::Info } else { Severity::Warning };
    let stranded = !lost.is_empty() && !downgrade.explicit.is_empty() && !downgrade.past;
    let items = lost
        .iter()
        .map(|kind| say!("{}. {}", Quote::type_name(*kind), equivalent_in(facts.catalog, kind, &downgrade.to)));
    let title = say!("Types that {} does not have", Quote::version(&downgrade.to));
    Finding::new(severity, downgrade.clause("back"))
        .confidence(Confidence::Certain, downgrade.seen_in())
        .effect(downgrade.reach())
        .effect((!removed.is_empty()).then(|| say!("The same run replaces or deletes {}.", list(removed))))
        .effect(stranded.then_some(
            "The provider entry is saved first. If the update then fails, the state is left with types that its \
             provider lacks, and every refresh fails.",
        ))
        .why("Providers carry state forward, never back: an older release may not read it, may drop properties that it does not know, and has no aliases for newer types.")
        .why("The usual cause is an old checkout, a stale lock file, or a library that pins the package.")
        .about(downgrade.explicit.iter().map(|urn| Quote::resource(*urn)))
        .evidence((!lost.is_empty()).then(|| Evidence::list(title, items.collect())))
        .fix(downgrade.stay())
}

fn logged(facts: &Facts, failure: &Failure) -> Finding {
    let install = if facts.stack.is_pulumi() {
        say!("In the program, use the provider release that last deployed this stack, or a later one.")
    } else {
        say!(
            "Raise the version constraint to the release that last applied, or restore `.terraform.lock.hcl`, and run `init -upgrade`."
        )
    };
    let fix = Fix::new(FixKind::UpgradeProvider, Risk::Safe, "Use the newer provider again")
        .step(install)
        .step(Command::Preview);
    Finding::new(Severity::Error, "the run failed")
        .outcome(Outcome::Fails)
        .confidence(Confidence::Certain, "the error says so")
        .because("a newer release of the provider wrote the state, and this one cannot read it")
        .why("Providers carry state forward, never back. Someone has applied with a newer release than the one installed here.")
        .evidence(Evidence::message(Quote::message(&failure.message)))
        .fix(fix.caution("Do not lower the schema version in the state: the stored values have the newer shape too."))
}
