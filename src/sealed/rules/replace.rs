//! What the rules that explain a replace share: how it is described, and the two usual ways to avoid it.

use itertools::Itertools;

use super::steps::set_value;
use super::{Evidence, Finding, RowRole, Severity};
use crate::sealed::analysis::{Facts, Pair, former_path};
use crate::sealed::catalog::coupled_inputs;
use crate::sealed::fix::{Fix, FixKind, ResourceOption, Risk, Step};
use crate::sealed::model::{
    Action, Change, Datum, Detail, FileText, Likeness, Path, Progress, Quote, ReplaceOrder, Resource, Role, Segment,
    Sentence, Value, list, say,
};

/// One replace, with both of its sides.
#[derive(Clone, Copy)]
pub(super) struct Replace<'f, 'a> {
    facts: &'f Facts<'a>,
    pub(super) index: usize,
    pub(super) old: &'a Resource,
    pub(super) new: &'a Resource,
    /// The values come from output meant for people.
    printed: bool,
}

/// A finding about change `index`, with what will happen and the diff. The rule adds why.
pub(super) fn finding(facts: &Facts, index: usize) -> Finding {
    let (change, diff) = (facts.change(index), &facts.diffs[index]);
    let headline = say!("{} {} replaced", change.quote(), change.will_be());
    let mut finding = if change.resource().is_some_and(|resource| resource.role == Role::Provider) {
        let may_stay = diff.forcing().all(|row| row.after.is_some_and(Value::has_unknown));
        let effect = if may_stay && diff.forcing().next().is_some() {
            "Every resource that uses it is replaced too, unless its settings come out the same once they are known."
        } else {
            "Every resource that uses it is replaced too."
        };
        Finding::new(Severity::Warning, say!("the provider {}", headline)).effect(effect)
    } else if change.progress == Progress::Done {
        Finding::new(Severity::Warning, headline)
    } else {
        Finding::new(Severity::Warning, headline).effect(order(change))
    };
    let updated: Vec<_> = diff.rows.iter().filter(|row| row.role == RowRole::Updates).map(|row| &row.path).collect();
    if !updated.is_empty() && diff.forcing().next().is_some() && !marks_no_path(facts) {
        finding = finding.effect(say!("Alone, the change to {} would have been an update.", list(updated)));
    }
    finding.about([change.quote()]).evidence(Evidence::diff(diff))
}

/// Pulumi's printed output does not say which property forces a replace, so any that is named is only the likeliest.
pub(super) fn marks_no_path(facts: &Facts) -> bool {
    facts.stack.is_pulumi() && facts.stack.run.as_ref().is_some_and(|run| run.detail == Detail::Text)
}

fn order(change: &Change) -> &'static str {
    if change.keeps_old_object {
        return "A new object is created. The old one stays in the cloud, with nothing managing it.";
    }
    match change.order {
        Some(ReplaceOrder::CreateFirst) => "The new object is created first, and the old one is deleted afterwards.",
        Some(ReplaceOrder::DeleteFirst) => {
            "The old object is deleted first, so there is none until the new one is ready."
        }
        None => "The old object is deleted and a new one created; these files do not show in which order.",
    }
}

impl<'f, 'a> Replace<'f, 'a> {
    pub(super) fn at(facts: &'f Facts<'a>, index: usize) -> Option<Self> {
        let (old, new) = facts.change(index).sides()?;
        Some(Self::new(facts, index, old, new))
    }

    /// The replace that may be left once the two are matched.
    pub(super) fn of_pair(facts: &'f Facts<'a>, pair: &Pair) -> Option<Self> {
        let (old, new) = (facts.change(pair.old_index).old.as_deref()?, facts.change(pair.new_index).new.as_deref()?);
        Some(Self::new(facts, pair.new_index, old, new))
    }

    fn new(facts: &'f Facts<'a>, index: usize, old: &'a Resource, new: &'a Resource) -> Self {
        let printed = facts.stack.run.as_ref().is_some_and(|run| run.detail == Detail::Text);
        Self { facts, index, old, new, printed }
    }

    /// Sets each path to its value in `source`, which is the old inputs or the old outputs.
    pub(super) fn restore(self, title: impl Into<Sentence>, paths: &[Path], source: &Value) -> Fix {
        let mut fix = Fix::new(FixKind::RevertInput, Risk::Safe, title).expect(self.not_replaced());
        fix = fix.steps(self.ask_about_reused_name());
        let (own, coupled) = (settable(paths), self.coupled_with(paths));
        for path in &own.iter().flat_map(|path| self.changed_members(path, source)).collect_vec() {
            fix = fix.step(self.put_back(path, source));
        }
        for path in &coupled {
            fix = fix.step(self.put_back(path, &self.old.inputs));
        }
        fix.caution(self.on_companions(paths, &coupled))
    }

    /// In words where a print has no whole value to write.
    fn put_back(self, path: &Path, source: &Value) -> Step {
        let (resource, value) = (self.new.quote(), self.old_value(path, source));
        match value {
            Datum::Absent if self.facts.stack.runs_terraform_before(0, 12) => {
                say!("Leave {} out of {}.", path, resource).into()
            }
            Datum::Absent if self.printed => say!("Leave {} out of {}, or make it null there.", path, resource).into(),
            Datum::Withheld if self.printed => say!(
                "In {}, write {} as it is deployed: put back what the diff shows as removed, and take out what it \
                 shows as added.",
                resource,
                path
            )
            .into(),
            Datum::Secret if self.printed => say!("Give {} of {} the secret that is deployed.", path, resource).into(),
            _ => set_value(self.facts, self.new, path, value),
        }
    }

    fn ask_about_reused_name(self) -> Option<Sentence> {
        if self.new.terraform().is_none() || self.facts.change(self.index).action != Action::Replace {
            return None;
        }
        Some(say!(
            "Look up in the commit what became of {}: the new {} has its old inputs. If it was renamed and another block \
             took its name, move it with `state mv`, since a `moved` block cannot, and leave its inputs alone.",
            self.old.quote(),
            self.facts.identity.possible_heir(self.old)?.quote()
        ))
    }

    /// Terraform names a whole map. Writing all of it back would turn the references in it into constants.
    fn changed_members(self, path: &Path, source: &Value) -> Vec<Path> {
        if self.new.terraform().is_some()
            && let (Some(Value::Map(before)), Some(Value::Map(after))) =
                (self.old_at(source, path), self.new.inputs.at(path))
        {
            let (same, changed): (Vec<_>, Vec<_>) =
                before.zip(after).partition(|(_, before, after)| Value::compare(*before, *after) == Likeness::Same);
            // A print hides the members that stay.
            let may_hide_more = self.printed && changed.iter().all(|(_, before, _)| before.is_some());
            if (may_hide_more || !same.is_empty()) && !changed.is_empty() {
                return changed.into_iter().map(|(key, ..)| path.child(Segment::Key(key.clone()))).collect();
            }
        }
        vec![path.clone()]
    }

    /// The other changed inputs that are not valid beside the old values of `paths`.
    fn coupled_with(self, paths: &[Path]) -> Vec<Path> {
        let roots = paths.iter().map(Path::root).dedup();
        let group: Vec<_> = roots.flat_map(|root| coupled_inputs(&self.new.kind, root)).collect();
        let mut coupled = Vec::new();
        if group.is_empty() {
            return coupled;
        }
        for row in &self.facts.diffs[self.index].rows {
            let root = row.path.root();
            // What the code never set needs no holding back. What it no longer sets may.
            let is_edit = match row.role {
                RowRole::Forces | RowRole::Updates => !self.defaulted_now(&row.path),
                RowRole::Differs => true,
                _ => false,
            };
            if is_edit && group.iter().any(|input| input == root) && paths.iter().all(|path| path.root() != root) {
                coupled.push(row.path.truncated(1));
            }
        }
        settable(&coupled)
    }

    /// Explains the coupled inputs. For other types, a repeat of the forcing value hints at one.
    fn on_companions(self, paths: &[Path], coupled: &[Path]) -> Option<Sentence> {
        if !coupled.is_empty() {
            return Some(say!("This holds back {} too, which must agree with {}.", list(coupled), named(paths)));
        }
        let diff = &self.facts.diffs[self.index];
        let value = diff.forcing().next()?.after?.as_text().filter(|text| !text.is_empty())?;
        let repeats = |after: &Value| after.any(&mut |part| part.as_text() == Some(value));
        let echo = diff.rows.iter().find(|row| row.role == RowRole::Updates && row.after.is_some_and(repeats))?;
        Some(say!("{} has the new value too, and may have to be held back with it.", &echo.path.truncated(1)))
    }

    fn old_at<'v>(self, source: &'v Value, path: &Path) -> Option<&'v Value> {
        source.at(&former_path(self.old, self.new, path))
    }

    /// Withheld where the files may not show it exactly.
    fn old_value(self, path: &Path, source: &Value) -> Datum {
        let mut before = self.old_at(source, path);
        if before.is_none() && self.defaulted_now(path) {
            before = self.old_at(&self.old.outputs, path);
        }
        let is_abridged = self.printed && before.is_some_and(may_be_abridged);
        if !self.old.inputs.is_known() || is_abridged {
            return Datum::Withheld;
        }
        let after = self.new.inputs.at(path);
        let (value, _) = Datum::pair(&[self.old, self.new], path, before, after);
        if self.new.pulumi().is_some() || self.defaulted_now(path) { value } else { as_configured(value, after) }
    }

    /// Only a resource with an object in the cloud can ignore changes.
    pub(super) fn ignore_if_managed(self, paths: &[Path]) -> Option<Fix> {
        match self.new.role {
            Role::Managed => Some(self.ignore(paths)),
            _ => None,
        }
    }

    pub(super) fn ignore(self, paths: &[Path]) -> Fix {
        let coupled = self.coupled_with(paths);
        let held = settable(paths).into_iter().chain(coupled.iter().cloned());
        let mut ignored: Vec<_> = held.map(|path| self.ignorable(&path).quote()).collect();
        ignored.dedup();
        Fix::new(FixKind::IgnoreChanges, Risk::Care, say!("Ignore changes to {}", list(&ignored)))
            .caution("The object keeps its present value, and later edits there are not applied either.")
            .caution(self.on_companions(paths, &coupled))
            .step(Step::option(self.new, ResourceOption::IgnoreChanges(ignored)))
            .expect(self.not_replaced())
    }

    pub(super) fn is_printed(self) -> bool {
        self.printed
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
        let has_members =
            |side: &Resource, at: &Path| matches!(side.inputs.at(at), Some(Value::Map(_) | Value::List(_)));
        let mut length = path.segments().len();
        while length > 1 {
            let parent = path.truncated(length - 1);
            if has_members(self.old, &parent) && has_members(self.new, &parent) {
                break;
            }
            length -= 1;
        }
        shortened(path, length)
    }
}

/// A value from a Terraform state, without what the provider added: it stores an unset text as an empty one, and
/// fills in members of a block, some of which cannot be set. `planned` shows those as unknown.
fn as_configured(stored: Datum, planned: Option<&Value>) -> Datum {
    match stored {
        Datum::Text(text) if text == Quote::value("") => Datum::Absent,
        Datum::List(items) => {
            let planned = planned.map(Value::items).unwrap_or_default();
            Datum::List(items.into_iter().map(|item| configured_members(item, planned)).collect())
        }
        other => other,
    }
}

fn configured_members(item: Datum, planned: &[Value]) -> Datum {
    let Datum::Map(mut members) = item else { return item };
    let Some(example) = planned.first().and_then(Value::as_map) else { return Datum::Map(members) };
    let mut computed: Vec<_> = example.iter().map(|(key, _)| key).collect();
    computed.retain(|key| planned.iter().all(|item| matches!(item.get(key), Some(Value::Unknown))));
    let computed: Vec<_> = computed.into_iter().map(Quote::path).collect();
    members.retain(|(key, member)| {
        let is_unset = matches!(member, Datum::Null) || *member == Datum::Text(Quote::value(""));
        !is_unset && !computed.contains(key)
    });
    Datum::Map(members)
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
        let last_key = path.segments().iter().rposition(|segment| matches!(segment, Segment::Key(_)));
        let place = shortened(path, last_key.map_or(0, |last| last + 1));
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

/// The same as the subject of a verb in the singular.
pub(super) fn named_as_one(paths: &[Path]) -> Sentence {
    if settable(paths).len() > 1 { say!("the value of {}", named(paths)) } else { named(paths) }
}

/// A path that loses nothing keeps the engine's spelling.
fn shortened(path: &Path, length: usize) -> Path {
    if length == path.segments().len() { path.clone() } else { path.truncated(length) }
}
