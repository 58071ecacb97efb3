//! A property value. Absent (`None`), null, unknown and secret are four different things.

use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};
use serde_json::Number;

use super::pulumi::is_reserved_key;
use super::{FileText, Likeness, Path, Secret, Segment};

#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    #[default]
    Null,
    Bool(bool),
    /// Boxed, since in wasm it would make every value half as large again.
    Number(Box<Number>),
    Text(FileText),
    List(Vec<Value>),
    Map(Map),
    /// Not known until the run.
    Unknown,
    Secret(Secret),
    /// A Pulumi asset or archive: compared by its hash, never shown.
    Asset(Option<FileText>),
}

/// Members sorted by key. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Map(Rc<[(FileText, Value)]>);

impl Map {
    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        // Most keys differ in length, which is quicker to compare than their order.
        const SEARCHED_IN_TURN: usize = 48;
        let at = if self.0.len() <= SEARCHED_IN_TURN {
            self.0.iter().position(|(other, _)| other == key)?
        } else {
            self.0.binary_search_by(|(other, _)| other.as_bytes().cmp(key.as_bytes())).ok()?
        };
        self.0.get(at).map(|(_, value)| value)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (&FileText, &Value)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub(crate) fn cloned_members(&self) -> impl Iterator<Item = (FileText, Value)> {
        self.0.iter().cloned()
    }

    /// The members without the `__` keys in which providers keep their own notes.
    pub(crate) fn properties(&self) -> impl Iterator<Item = (&FileText, &Value)> {
        self.iter().filter(|(key, _)| !(key.as_bytes().starts_with(b"__") && is_reserved_key(key)))
    }

    /// Each property of either map, once, with its value on both sides.
    pub(crate) fn zip<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a FileText, Option<&'a Value>, Option<&'a Value>)> {
        let merged = self.properties().merge_join_by(other.properties(), |(left, _), (right, _)| left.cmp(right));
        merged.map(|members| match members {
            EitherOrBoth::Both((key, left), (_, right)) => (key, Some(left), Some(right)),
            EitherOrBoth::Left((key, left)) => (key, Some(left), None),
            EitherOrBoth::Right((key, right)) => (key, None, Some(right)),
        })
    }
}

impl FromIterator<(FileText, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (FileText, Value)>>(members: I) -> Self {
        let mut members: Vec<_> = members.into_iter().collect();
        // The engines write keys in order. If not, the last of two equal keys wins, as in their own readers.
        if !members.is_sorted_by(|a, b| a.0 < b.0) {
            members.reverse();
            members.sort_by(|a, b| a.0.cmp(&b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        Self(members.into())
    }
}

impl Value {
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.get(key)
    }

    /// The value at `path`. A secret or unknown on the way stands for all that lies below it.
    pub(crate) fn at(&self, path: &Path) -> Option<&Self> {
        // One key can itself look like a path, as `app.kubernetes.io/name` does.
        self.walk(path.segments()).or_else(|| self.get(path.as_str()))
    }

    fn walk(&self, segments: &[Segment]) -> Option<&Self> {
        let mut value = self;
        for segment in segments {
            value = match (value, segment) {
                (Self::Secret(_) | Self::Unknown, _) => break,
                (Self::Map(map), Segment::Key(key)) => map.get(key)?,
                (Self::List(items), Segment::Index(index)) => items.get(*index)?,
                _ => return None,
            };
        }
        Some(value)
    }

    /// Like [`Value::at`], for a path from a table or the code.
    pub(crate) fn lookup(&self, path: &str) -> Option<&Self> {
        match self.get(path) {
            None if path.contains(['.', '[']) => self.at(&Path::parse(path)),
            found => found,
        }
    }

    pub(crate) fn as_text(&self) -> Option<&FileText> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The items of a list; nothing for any other value.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// Provider settings spell booleans as strings.
    pub(crate) fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// Null, or an empty string, list or map.
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(map) => map.properties().next().is_none(),
            _ => false,
        }
    }

    /// Whether `test` holds for this value or any value below it.
    pub(crate) fn any<'a>(&'a self, test: &mut impl FnMut(&'a Self) -> bool) -> bool {
        if test(self) {
            return true;
        }
        match self {
            Self::List(items) => items.iter().any(|item| item.any(test)),
            Self::Map(map) => map.properties().any(|(_, value)| value.any(test)),
            _ => false,
        }
    }

    pub(crate) fn has_unknown(&self) -> bool {
        self.any(&mut |value| matches!(value, Self::Unknown))
    }

    /// Compares two values that may be absent. Absent equals null, as it does for both engines.
    pub(crate) fn compare(a: Option<&Self>, b: Option<&Self>) -> Likeness {
        let same_if = |equal| if equal { Likeness::Same } else { Likeness::Different };
        match (a.unwrap_or(&Self::Null), b.unwrap_or(&Self::Null)) {
            (Self::Unknown, _) | (_, Self::Unknown) => Likeness::CannotTell,
            (Self::Null, Self::Null) => Likeness::Same,
            (Self::Null, _) | (_, Self::Null) => Likeness::Different,
            (Self::Secret(a), Self::Secret(b)) => a.compare(b),
            (Self::Secret(_), _) | (_, Self::Secret(_)) => Likeness::CannotTell,
            (Self::Bool(a), Self::Bool(b)) => same_if(a == b),
            (Self::Number(a), Self::Number(b)) if a.is_f64() || b.is_f64() => same_if(a.as_f64() == b.as_f64()),
            (Self::Number(a), Self::Number(b)) => same_if(a == b),
            (Self::Text(a), Self::Text(b)) | (Self::Asset(Some(a)), Self::Asset(Some(b))) => same_if(a == b),
            (Self::Asset(_), Self::Asset(_)) => Likeness::CannotTell,
            (Self::List(a), Self::List(b)) if a.len() == b.len() => {
                all_alike(a.iter().zip(b).map(|(a, b)| Self::compare(Some(a), Some(b))))
            }
            (Self::Map(a), Self::Map(b)) => all_alike(a.zip(b).map(|(_, a, b)| Self::compare(a, b))),
            _ => Likeness::Different,
        }
    }
}

fn all_alike(parts: impl Iterator<Item = Likeness>) -> Likeness {
    let mut whole = Likeness::Same;
    for part in parts {
        match part {
            Likeness::Different => return part,
            Likeness::CannotTell => whole = part,
            Likeness::Same => {}
        }
    }
    whole
}
