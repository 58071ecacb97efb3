//! What the rules that explain a replace share: how it is described, and the two usual ways to avoid it.

use super::{Evidence, Finding, RowRole, Severity};
use crate::analysis::Facts;
use crate::fix::{Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::{
    Datum, Detail, FileText, Path, Progress, ReplaceOrder, Resource, Role, Segment, Sentence, Value, list, say,
};

/// One replace, with both of its sides.
#[derive(Clone, Copy)]
pub(super) struct Replace<'a> {
    pub(super) index: usize,
    pub(super) old: &'a Resource,
    pub(super) new: &'a Resource,
    /// The values come from output meant for people.
    printed: bool,
}

/// A finding about change `index`, with what will happen and the diff. The rule adds why.
pub(super) fn finding(facts: &Facts<'_>, index: usize) -> Finding {
    let (change, diff) = (facts.change(index), &facts.diffs[index]);
    let is_provider = change.resource().is_some_and(|resource| resource.role == Role::Provider);
    let subject = if is_provider { say!("the provider {}", change.quote()) } else { change.quote().into() };
    let order = match change.order {
        _ if is_provider => "Every resource that uses it is replaced too.",
        _ if change.progress == Progress::Done => "",
        _ if change.keeps_old_object => {
            "A new object is created. The old one stays in the cloud, with nothing managing it."
        }
        Some(ReplaceOrder::CreateFirst) => "The new object is created first, and the old one is deleted afterwards.",
        Some(ReplaceOrder::DeleteFirst) => {
            "The old object is deleted first, so there is none until the new one is ready."
        }
        None => "The old object is deleted and a new one created; these files do not show in which order.",
    };
    let others: Vec<_> = diff.rows.iter().filter(|row| row.role == RowRole::Updates).map(|row| &row.path).collect();
    let updates = (!others.is_empty() && diff.forcing().next().is_some())
        .then(|| say!("Alone, the change to {} would have been an update.", list(others)));
    Finding::new(Severity::Warning, say!("{} {} replaced", subject, change.will_be()))
        .about([change.quote()])
        .effect(order)
        .effect(updates)
        .evidence(Evidence::diff(diff))
}

impl<'a> Replace<'a> {
    pub(super) fn at(facts: &Facts<'a>, index: usize) -> Option<Self> {
        let printed = facts.stack.run.as_ref().is_some_and(|run| run.detail == Detail::Text);
        facts.change(index).sides().map(|(old, new)| Self { index, old, new, printed })
    }

    /// Sets each path to its value in `source`, which is the old inputs or the old outputs.
    pub(super) fn restore(self, title: impl Into<Sentence>, paths: &[Path], source: &Value) -> Fix {
        let steps = settable(paths).into_iter().map(|path| {
            let before =
                source.at(&path).or_else(|| self.defaulted_now(&path).then(|| self.old.outputs.at(&path)).flatten());
            let (value, _) = Datum::pair(&[self.old, self.new], &path, before, self.new.inputs.at(&path));
            let is_exact = self.old.inputs.is_known() && !(self.printed && before.is_some_and(may_be_abridged));
            let value = if is_exact { value } else { Datum::Withheld };
            Step::SetInput { target: self.new.into(), path: path.quote(), value }
        });
        Fix::new(FixKind::RevertInput, Risk::Safe, title).steps(steps).expect(self.not_replaced())
    }

    pub(super) fn ignore(self, paths: &[Path]) -> Fix {
        let mut ignored: Vec<_> = settable(paths).iter().map(|path| self.ignorable(path).quote()).collect();
        ignored.dedup();
        Fix::new(FixKind::IgnoreChanges, Risk::Care, say!("Ignore changes to {}", list(&ignored)))
            .caution("The object keeps its present value, and later edits there are not applied either.")
            .step(Step::option(self.new, ResourceOption::IgnoreChanges(ignored)))
            .expect(self.not_replaced())
    }

    pub(super) fn not_replaced(self) -> Sentence {
        say!("{} is no longer replaced.", self.new.quote())
    }

    /// Whether the provider, not the program, supplies the new value.
    pub(super) fn defaulted_now(self, path: &Path) -> bool {
        let is_set =
            self.new.inputs.at(path).is_some_and(|value| !value.is_empty() && !matches!(value, Value::Unknown));
        // A Terraform block that the configuration does not show may be a `dynamic` one.
        let is_block =
            matches!(self.new.inputs.get(path.root()), Some(Value::List(_))) && self.new.terraform().is_some();
        is_set && !is_block && self.new.is_configured(path.root()) == Some(false)
    }

    /// Pulumi before 3.194 refuses a path whose parent is missing on one side.
    fn ignorable(self, path: &Path) -> Path {
        let on_both = |length: &usize| {
            let parent = path.truncated(length - 1);
            [self.old, self.new]
                .iter()
                .all(|side| matches!(side.inputs.at(&parent), Some(Value::Map(_) | Value::List(_))))
        };
        match (1..=path.segments().len()).rev().find(on_both).unwrap_or(1) {
            whole if whole == path.segments().len() => path.clone(),
            length => path.truncated(length),
        }
    }
}

/// Printed output leaves unchanged members out of maps, lists and JSON strings, and trims text of several lines.
fn may_be_abridged(value: &Value) -> bool {
    let is_structured = |text: &FileText| text.starts_with(['{', '[']) || text.contains('\n');
    matches!(value, Value::Map(_) | Value::List(_)) || value.as_text().is_some_and(is_structured)
}

/// One item of a list cannot be set or ignored by itself, so the list stands for it.
fn settable(paths: &[Path]) -> Vec<Path> {
    let mut places: Vec<Path> = Vec::new();
    for path in paths {
        let length =
            path.segments().iter().rposition(|segment| matches!(segment, Segment::Key(_))).map_or(0, |last| last + 1);
        let place = if length == path.segments().len() { path.clone() } else { path.truncated(length) };
        if !places.iter().any(|known| known.covers(&place)) {
            places.retain(|known| !place.covers(known));
            places.push(place);
        }
    }
    places
}

/// The paths as a sentence names them: a list once, not each of its items.
pub(super) fn named(paths: &[Path]) -> Sentence {
    list(&settable(paths))
}
