use super::version_advice::{equivalent_in, release, use_package};
use super::{Confidence, Evidence, Finding, Severity};
use crate::analysis::Facts;
use crate::analysis::versions::Move;
use crate::catalog::{Catalog, Kinship};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Completeness, Quote, Sentence, list, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let upgrades = facts.versions.moves.iter().filter(|step| step.to.major > step.from.major);
    upgrades.map(|upgrade| finding(facts, upgrade)).collect()
}

fn finding(facts: &Facts, upgrade: &Move) -> Finding {
    let Move { from, to, .. } = upgrade;
    let catalog = facts.catalog;
    let (lost, removed, kinds) = (upgrade.lost_kinds(catalog), upgrade.removed(), upgrade.kinds());
    let matching = |test: &dyn Fn(&str) -> bool| kinds.iter().copied().filter(|kind| test(kind)).collect::<Vec<_>>();
    let repurposed = matching(&|kind| catalog.kinship(kind, kind, Some(from), Some(to)) == Kinship::Different);
    let deprecated = matching(&|kind| catalog.is_deprecated(kind, to) && !catalog.is_deprecated(kind, from));
    let carried = |kind: &&str| catalog.equivalents(kind, to).first().is_some_and(|best| best.aliased);
    let risky = !removed.is_empty() || !repurposed.is_empty() || !lost.iter().all(carried);
    let complete = facts.stack.run.as_ref().is_some_and(|run| run.completeness == Completeness::Complete);
    let effect = match (removed.is_empty(), complete) {
        (false, _) => say!("The same run replaces or deletes {}, which the upgrade may have caused.", list(removed)),
        (true, true) => say!("The run replaces and deletes none of its resources."),
        (true, false) => Sentence::default(),
    };
    let types = |title: &'static str, kinds: &[&str], with_equivalent: bool| {
        let item = |kind: &&str| {
            say!("{}.", Quote::type_name(*kind)).then(with_equivalent.then(|| equivalent_in(catalog, kind, to)))
        };
        (!kinds.is_empty()).then(|| Evidence::list(say!("{} {}", title, Quote::version(to)), kinds.iter().map(item).collect()))
    };
    Finding::new(if risky { Severity::Warning } else { Severity::Info }, upgrade.clause("up"))
        .confidence(Confidence::Certain, upgrade.seen_in())
        .effect(upgrade.reach())
        .effect(effect)
        .why("A major version can rename types and properties and change defaults. Its upgrade guide lists what did.")
        .why("Once an update has saved its state, the old version may no longer read it.")
        .about(upgrade.explicit.iter().map(|urn| Quote::resource(*urn)))
        .evidence(types("Types that name a different cloud resource in", &repurposed, false))
        .evidence(types("Types that are not in", &lost, true))
        .evidence(types("Types that are deprecated in", &deprecated, true))
        .fixes(fixes(upgrade, risky || !complete, !lost.is_empty()))
}

fn fixes(upgrade: &Move, risky: bool, types_move: bool) -> Vec<Fix> {
    if upgrade.past {
        return Vec::new();
    }
    let last = Catalog::last_of_major(upgrade.package, upgrade.from.major).filter(|last| **last > upgrade.from);
    let staged = last.map(|last| {
        Fix::new(FixKind::UpgradeProvider, Risk::Safe, say!("Go to {} first", release(upgrade.package, last)))
            .step(use_package(upgrade.package, last, false))
            .steps([Command::Preview, Command::Update])
            .expect(
                "Its warnings name what the next major version removes. Clear them, then upgrade one major at a time.",
            )
    });
    let apply = if types_move {
        Fix::new(FixKind::UpdateWithoutRefresh, Risk::Safe, "Apply the upgrade without a refresh")
            .steps([Command::Preview, Command::Update])
            .caution("Until an update has renamed the types in the state, a refresh can ask the new provider for an old type.")
    } else {
        Fix::new(FixKind::BackupFirst, Risk::Safe, "Keep a copy of the state from before the upgrade")
            .step(Command::BackUpState)
    };
    if risky { [staged, Some(upgrade.stay()), Some(apply)].into_iter().flatten().collect() } else { vec![apply] }
}
