//! What the five identity rules share: each reports the pairs and ties of one kind of move.

mod alias;
mod moved;
mod outlook;
pub(super) mod shifted;

use super::{Confidence, DiffRow, Evidence, Finding, Link, Outcome, RowRole, Severity};
use crate::analysis::{Basis, Comparison, Facts, Move, Pair, Tie};
use crate::catalog::{Duplicate, Kinship};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::terraform::Address;
use crate::model::{Path, Progress, Pronoun, Resource, Role, Sentence, count, list, say};

/// How one rule words its move.
pub(super) struct Wording {
    /// A clause that can follow "because", about a resource that is called "it".
    pub(super) because: Sentence,
    pub(super) why: Sentence,
}

pub(super) fn findings(facts: &Facts<'_>, kind: Move, word: fn(&Facts<'_>, &Pair<'_>) -> Wording) -> Vec<Finding> {
    let pairs = &facts.identity.pairs;
    if !pairs.iter().map(|pair| pair.kind).chain(facts.identity.ties.iter().map(|tie| tie.kind)).any(|own| own == kind)
    {
        return Vec::new();
    }
    let mut families = vec![Vec::new(); pairs.len()];
    pairs.iter().for_each(|pair| pair.top.into_iter().for_each(|top| families[top].push(pair)));
    let shifts = shifted::Shifts::new(facts);
    let matched = pairs.iter().zip(&families).filter(|(pair, _)| pair.kind == kind).map(|(pair, family)| {
        let comparison = Comparison::of(pair.old, pair.new);
        let outlook = outlook::after_fix(facts, pair, &comparison);
        let fixes = match pair.new.pulumi() {
            Some(_) => alias::fixes(facts, pair, family, &outlook),
            None => vec![shifts.fix(facts, pair).unwrap_or_else(|| moved::fix(facts, pair, &outlook))],
        };
        let follows = pair.parent.filter(|parent| pairs[*parent].kind == kind);
        let wording = match follows.and(pair.top).map(|top| &pairs[top]) {
            Some(top) if kind != Move::Project => Wording {
                because: say!("{} is inside {}, whose identity changed", Pronoun::It, top.new.quote()),
                why: say!(
                    "A child's URN is made of its ancestors' types and its own name, which is often built from theirs."
                ),
            },
            _ => word(facts, pair),
        };
        let root = pair.top.map(|top| pairs[top].new.quote()).or_else(|| shifts.first_of(pair)).or_else(|| {
            pair.whole.filter(|whole| whole.first.address != pair.new.address).map(|whole| whole.first.quote())
        });
        let link = pair.parent.map(|parent| Link { upstream: pairs[parent].new.quote(), path: None, inferred: false });
        let finding = harm(facts, pair, family.len()).because(wording.because).why(wording.why).why(&outlook.warning);
        // A mistaken `moved` block has the plan delete it under a third address.
        let deleted = Some(facts.change(pair.old_index)).filter(|delete| delete.address != pair.old.address);
        with_evidence(facts, finding, pair, &comparison)
            .link(link)
            .about(deleted.map(|delete| delete.quote()))
            .root(root)
            .fixes(fixes)
    });
    matched.chain(facts.identity.ties.iter().filter(|tie| tie.kind == kind).map(|tie| tied(facts, tie))).collect()
}

/// The best fix for a pair, for a rule that reports what the pair leads to.
pub(super) fn rejoin(facts: &Facts<'_>, pair: &Pair<'_>) -> Option<Fix> {
    let outlook = outlook::after_fix(facts, pair, &Comparison::of(pair.old, pair.new));
    match pair.new.pulumi() {
        Some(_) => alias::fixes(facts, pair, &[], &outlook).into_iter().next(),
        None if pair.shifted => shifted::summary(pair),
        None => Some(moved::fix(facts, pair, &outlook)),
    }
}

/// What the engine will do with the two halves.
fn harm(facts: &Facts<'_>, pair: &Pair<'_>, descendants: usize) -> Finding {
    let (old, new) = (pair.old.quote(), pair.new.quote());
    let (removal, creation) = (facts.change(pair.old_index), facts.change(pair.new_index));
    let engine = facts.stack.engine.name();
    if pair.shifted {
        return Finding::new(Severity::Warning, say!("{} slides to {}", &old, &new)).effect(say!(
            "{} compares each index with what was there before, so it changes {} into this object and then reuses or deletes {}.",
            engine, &new, &old
        ));
    }
    let name_is_held =
        facts.hazards.claim(pair.new_index).is_some_and(|claim| claim.duplicate == Duplicate::Fails && claim.is_firm());
    let headline = say!("{} {} deleted and created again", &old, removal.will_be());
    match pair.new.role {
        Role::Managed if name_is_held && facts.stack.is_pulumi() && creation.progress != Progress::Done => {
            let fails = if creation.progress == Progress::Failed {
                "failed to be created again"
            } else {
                "will fail to be created again"
            };
            Finding::new(Severity::Error, say!("{} {} while its name is taken", &old, fails))
                .outcome(Outcome::Fails)
                .effect("Pulumi creates before it deletes, so the run stops with an error that the object exists. Do not import it: the state owns it already.")
        }
        Role::Managed if removal.keeps_old_object => {
            Finding::new(Severity::Warning, say!("{} {} created a second time", &old, creation.will_be()))
                .effect("The old object is retained, so it stays in the cloud with nothing managing it.")
        }
        Role::Managed => {
            Finding::new(Severity::Warning, headline)
                .effect(say!("{} makes a new object and deletes the old one, with whatever it holds.", engine))
                .effect(name_is_held.then_some(
                    "The two are not ordered, so the create can also fail on the name that the old one holds.",
                ))
        }
        Role::Provider => Finding::new(Severity::Warning, say!("the provider {}", headline))
            .effect("Resources that use a new provider can be replaced, even with the same settings."),
        _ if descendants > 0 => Finding::new(Severity::Warning, headline).effect(say!(
            "It has no cloud object itself, but takes along {} inside it.",
            count(descendants, "resource", "resources")
        )),
        _ => Finding::new(Severity::Info, headline).effect("It has no cloud object, so nothing is lost by this."),
    }
}

/// One of several equal instances may have left the set while another joined it.
fn has_like_sibling(facts: &Facts<'_>, pair: &Pair<'_>) -> bool {
    const TRIED: usize = 8;
    let block = Address::parse(&pair.old.address).map(|address| address.without_keys().spell()).unwrap_or_default();
    let staying = facts.inventory.instances(&block).iter().take(TRIED).filter_map(|step| step.sides());
    staying.into_iter().any(|(sibling, _)| Comparison::of(sibling, pair.new).different.is_empty())
}

fn with_evidence(facts: &Facts<'_>, finding: Finding, pair: &Pair<'_>, comparison: &Comparison<'_>) -> Finding {
    let alike = comparison.different.is_empty();
    let (confidence, reason) = match pair.basis {
        Basis::Declaration if pair.kinship == Some(Kinship::Family) => {
            (Confidence::Likely, "the name and place are the same, and the types are of one family")
        }
        Basis::Declaration => (Confidence::Certain, "the logical name and the place are the same"),
        Basis::PhysicalName => {
            (Confidence::Certain, "both have the same name in the cloud, and no other resource does")
        }
        Basis::Parent => (Confidence::Likely, "it has the same place under a matched parent"),
        Basis::Children => (Confidence::Likely, "what it holds is the same"),
        Basis::LogicalName if alike => (Confidence::Likely, "the logical name and the inputs are the same"),
        Basis::Inputs if comparison.same.is_empty() && !comparison.unknown.is_empty() => {
            (Confidence::Likely, "it refers to the same resources, and nothing else matches as well")
        }
        Basis::Inputs if comparison.same.is_empty() => {
            (Confidence::Possible, "it is the only match of its type, but there are no inputs to tell it by")
        }
        Basis::Inputs if has_like_sibling(facts, pair) => {
            (Confidence::Possible, "the inputs are the same, but so are those of an instance that stays")
        }
        Basis::Inputs => (Confidence::Likely, "the inputs are the same, and no other new resource has them"),
        Basis::LogicalName | Basis::SimilarInputs => {
            (Confidence::Possible, "most inputs are the same, and nothing else matches better")
        }
    };
    let sides = [
        (&comparison.different, RowRole::Differs),
        (&comparison.unknown, RowRole::Follows),
        (&comparison.follow_name, RowRole::Differs),
        (&comparison.same, RowRole::Matches),
    ];
    const SHOWN_MATCHES: usize = 6;
    let rows = sides.into_iter().flat_map(|(compared, role)| {
        let shown = compared.iter().take(if role == RowRole::Matches { SHOWN_MATCHES } else { usize::MAX });
        shown.map(move |(key, before, after)| {
            DiffRow::new(&[pair.old, pair.new], &Path::key(*key), *before, *after, role)
        })
    });
    let rows: Vec<_> = rows.collect();
    let unchanged = comparison.same.len().saturating_sub(SHOWN_MATCHES);
    let (old, new) = (pair.old.quote(), pair.new.quote());
    let is_one_object = pair.kinship != Some(Kinship::Different);
    finding
        .pair(is_one_object.then(|| (old.clone(), new.clone())))
        .about([old, new])
        .confidence(confidence, reason)
        .evidence(
            (pair.old.kind != pair.new.kind).then(|| Evidence::types(pair.old.type_quote(), pair.new.type_quote())),
        )
        .evidence((!rows.is_empty()).then_some(Evidence::rows(rows, unchanged)))
}

fn tied(facts: &Facts<'_>, tie: &Tie<'_>) -> Finding {
    let names = |resources: &[&Resource]| resources.iter().map(|resource| Sentence::from(resource.quote())).collect();
    let (kind, remedy) = match facts.stack.is_pulumi() {
        true => (FixKind::Alias, "an alias to its old name and parent"),
        false => (FixKind::MovedBlock, "a `moved` block from its old address"),
    };
    let deleted = list(tie.old.iter().map(|old| old.quote()));
    if !tie.compared {
        let created = list(tie.new.iter().map(|new| new.quote()));
        let look = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the file that shows their inputs")
            .step(Command::SavePreview);
        return Finding::new(Severity::Warning, say!("{} will be deleted", &deleted))
            .because(match deleted == created {
                true => say!(
                    "{} is created again under another parent or project, which this text does not show",
                    Pronoun::It
                ),
                false => say!("of what may be a rename to {}", created),
            })
            .why(say!(
                "They have one type, but these files hold no inputs to compare. If it is a rename, it needs {}.",
                remedy
            ))
            .about(tie.old.iter().chain(&tie.new).map(|resource| resource.quote()))
            .confidence(Confidence::Possible, "only the type is known to be the same")
            .fix(look);
    }
    Finding::new(Severity::Warning, say!("{} will be deleted and {} created", deleted, count(tie.new.len(), "look-alike", "look-alikes")))
        .because("of what looks like a rename, though the files do not show which resource became which")
        .effect("The old objects are deleted with whatever they hold.")
        .why("Their inputs are the same, and no name in the cloud tells them apart. A wrong match would bind your code to the wrong object, so none is given.")
        .about(tie.old.iter().chain(&tie.new).map(|resource| resource.quote()))
        .confidence(Confidence::Possible, "several resources match equally well")
        .evidence(Evidence::list(say!("Deleted"), names(&tie.old)))
        .evidence(Evidence::list(say!("Candidates among the created"), names(&tie.new)))
        .fix(
            Fix::new(kind, Risk::Safe, "Match them from your code's history")
                .step(say!("Look up in the commit which old name became which new one, and give each resource {}.", remedy))
                .expect("None of them is created or deleted."),
        )
}
