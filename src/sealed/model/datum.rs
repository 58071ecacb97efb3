//! A value as a finding holds it: ready to be masked and shown.

use super::{FileText, Map, Path, Quote, Resource, Value};
use crate::sealed::secret::{KeyClass, is_secret_content, is_secret_type, is_secure_kind};

/// Where a Kubernetes Secret has its values.
const SECRET_DATA: [&str; 2] = ["data", "stringData"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Datum {
    Absent,
    Null,
    Unknown,
    Secret,
    Asset,
    /// The files do not hold the value, or a hand-over bundle left it out.
    Withheld,
    Bool(bool),
    Number(Quote),
    Text(Quote),
    List(Vec<Datum>),
    Map(Vec<(Quote, Datum)>),
}

impl Datum {
    /// `path` is where the value stands: under a key such as `password`, even a short value is hidden.
    pub(crate) fn at(path: &Path, value: Option<&Value>) -> Self {
        let class = path.keys().fold(KeyClass::Plain, |class, key| class.member(key));
        value.map_or(Self::Absent, |value| Self::new(value, class))
    }

    /// Both sides of a diff between `owners`. What is secret on one side is hidden on the other too.
    pub(crate) fn pair(
        owners: &[&Resource],
        path: &Path,
        before: Option<&Value>,
        after: Option<&Value>,
    ) -> (Self, Self) {
        let outputs: Vec<_> = owners.iter().filter_map(|owner| owner.outputs.peek_at(path)).collect();
        let is_marked = outputs.iter().any(|output| matches!(**output, Value::Secret(_)));
        // Terraform's inputs are its outputs.
        let is_a_side = |output: &Value| [before, after].into_iter().flatten().any(|side| std::ptr::eq(side, output));
        let mut before = Self::at(path, before);
        let mut after = Self::at(path, after);
        if is_marked || owners.iter().any(|owner| owner.keeps_secret(path)) {
            before.hide_like(&Self::Secret);
            after.hide_like(&Self::Secret);
        } else {
            for output in outputs.iter().filter(|output| !is_a_side(output)) {
                let output = Self::at(path, Some(output));
                before.hide_like(&output);
                after.hide_like(&output);
            }
            before.hide_like(&after);
            after.hide_like(&before);
        }
        (before, after)
    }

    /// Whether it says all of its value, so that two equal ones stand for equal values.
    pub(crate) fn is_shown(&self) -> bool {
        match self {
            Self::Unknown | Self::Secret | Self::Asset | Self::Withheld => false,
            Self::List(items) => items.iter().all(Self::is_shown),
            Self::Map(members) => members.iter().all(|(_, member)| member.is_shown()),
            _ => true,
        }
    }

    fn new(value: &Value, class: KeyClass) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Unknown => Self::Unknown,
            Value::Secret(_) => Self::Secret,
            Value::Asset(_) => Self::Asset,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(_) if class.is_secret() => Self::Secret,
            Value::Number(number) => Self::Number(Quote::value(number.to_string())),
            Value::Text(text) if class.hides(text) => Self::Secret,
            Value::Text(text) => Self::Text(Quote::value(text)),
            Value::List(items) => Self::List(items.iter().map(|item| Self::new(item, class)).collect()),
            Value::Map(map) => Self::of_map(map, class),
        }
    }

    fn of_map(map: &Map, class: KeyClass) -> Self {
        let name = name_of_value(map);
        let is_kubernetes_secret = map.get("kind").and_then(Value::as_text).is_some_and(|kind| *kind == "Secret");
        let mut members = Vec::with_capacity(map.iter().len());
        for (key, member) in map.properties() {
            let member_class = if key == "value" && has_secure_kind(map) {
                KeyClass::Document
            } else if let Some(name) = name
                && key == "value"
            {
                class.member(name)
            } else if is_kubernetes_secret && SECRET_DATA.contains(&key.as_str()) {
                KeyClass::Document
            } else {
                class.member(key)
            };
            members.push((Quote::path(key), Self::new(member, member_class)));
        }
        Self::Map(members)
    }

    /// Hides each part that is secret in `other`.
    fn hide_like(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Bool(_) | Self::Number(_) | Self::Text(_) | Self::List(_) | Self::Map(_), Self::Secret) => {
                *self = Self::Secret;
            }
            (Self::List(items), Self::List(others)) => {
                for (item, other) in items.iter_mut().zip(others) {
                    item.hide_like(other);
                }
            }
            (Self::Map(members), Self::Map(others)) => {
                for (key, other) in
                    others.iter().filter(|(_, it)| matches!(it, Self::Secret | Self::List(_) | Self::Map(_)))
                {
                    if let Ok(at) = members.binary_search_by(|(own, _)| own.cmp(key)) {
                        members[at].1.hide_like(other);
                    }
                }
            }
            _ => {}
        }
    }
}

impl Resource {
    /// Whether the value at `path` is secret for a reason that neither it nor its key shows: its type is
    /// named for a secret, or the name beside it is a secret's.
    fn keeps_secret(&self, path: &Path) -> bool {
        if is_secret_content(&self.kind, path.root()) {
            return true;
        }
        let is_value = path.keys().next_back().is_some_and(|key| *key == "value");
        if !is_value {
            return false;
        }
        let parent = path.truncated(path.segments().len().saturating_sub(1));
        if path.root() == "properties" && is_secret_type(&self.kind) {
            return true;
        }
        [&self.inputs, &self.outputs].into_iter().filter_map(|bag| bag.at(&parent)?.as_map()).any(is_named_secret)
    }
}

/// As in `{type: "SecureString", value: ...}`.
fn has_secure_kind(pair: &Map) -> bool {
    pair.get("type").and_then(Value::as_text).is_some_and(|kind| is_secure_kind(kind))
}

fn is_named_secret(pair: &Map) -> bool {
    if has_secure_kind(pair) {
        return true;
    }
    let (Some(name), Some(Value::Text(value))) = (name_of_value(pair), pair.get("value")) else { return false };
    KeyClass::of(name).hides(value)
}

/// As in `{name: "DB_PASSWORD", value: ...}`.
fn name_of_value(pair: &Map) -> Option<&FileText> {
    pair.get("name").or(pair.get("key"))?.as_text()
}
