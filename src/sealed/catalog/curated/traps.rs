//! Inputs that the cloud never reports back as they were written.

use std::sync::LazyLock;

use itertools::Itertools;

use super::condition::all_hold;
use super::table::{TypeTable, spell};
use crate::sealed::model::{Likeness, Path, Resource, Sentence, Value};

pub(super) const TEXT: &str = include_str!("../../../../data/curated/traps.tsv");
static TABLE: LazyLock<TypeTable<9>> = LazyLock::new(|| TypeTable::new(TEXT));

pub(crate) struct Trap {
    pub(crate) way_out: WayOut,
    pub(crate) because: Sentence,
    pub(crate) why: &'static str,
    /// May be empty.
    pub(crate) advice: &'static str,
}

pub(crate) enum WayOut {
    UseProperty(Path),
    WriteStored,
    Ignore,
}

/// The trap that makes `path` differ between the deployed object and the code.
pub(crate) fn trap(old: &Resource, new: &Resource, path: &Path) -> Option<Trap> {
    let whole = path.up_to_first_index();
    let (stored, asked) = (old.outputs.peek_at(&whole).or_else(|| old.inputs.peek_at(&whole)), new.inputs.at(&whole)?);
    let stored = stored.as_deref().unwrap_or(&Value::Null);
    let [.., way_out, because, why, advice] = TABLE.find(&new.kind).find(|[_, _, property, sign, when, ..]| {
        (*property == "*" || spell(property, &new.kind) == path.root())
            && sign.split(' ').any(|word| word.split('&').all(|part| fits(part, stored, asked)))
            && all_hold(when, new, None)
    })?;
    let way_out = match way_out.strip_prefix("use:") {
        Some(other) => WayOut::UseProperty(Path::parse(spell(other, &new.kind))),
        None if way_out == "ignore" => WayOut::Ignore,
        None => WayOut::WriteStored,
    };
    Some(Trap { way_out, because: Sentence::fill(because, &mut [whole.quote().into()]), why, advice })
}

fn fits(sign: &str, stored: &Value, asked: &Value) -> bool {
    match sign.split_once(':') {
        Some(("stored", pattern)) => has_match(stored, pattern, asked),
        Some(("asked", pattern)) => has_match(asked, pattern, stored),
        Some((_, pattern)) => has_match(stored, pattern, asked) || has_match(asked, pattern, stored),
        None if sign == "fewer" => {
            let is_stored =
                |item| stored.items().iter().any(|it| Value::compare(Some(it), Some(item)) == Likeness::Same);
            (1..stored.items().len()).contains(&asked.items().len()) && asked.items().iter().all(is_stored)
        }
        None => !asked.has_unknown(),
    }
}

fn has_match(value: &Value, pattern: &str, other: &Value) -> bool {
    let other = other.as_text().map_or("", |text| text.as_str());
    if other.is_empty() && pattern.contains("{}") {
        return false;
    }
    let pieces = pattern.split('*').map(|piece| piece.replace("{}", other)).collect_vec();
    let mut texts = std::iter::once(value).chain(value.items()).filter_map(Value::as_text);
    texts.any(|text| has_pieces(text, &pieces).is_some())
}

/// `Some` if the text is these pieces with any text between them.
fn has_pieces(text: &str, pieces: &[String]) -> Option<()> {
    let (first, others) = pieces.split_first()?;
    let mut rest = text.strip_prefix(first.as_str())?;
    let Some((last, middle)) = others.split_last() else { return if rest.is_empty() { Some(()) } else { None } };
    for piece in middle {
        (_, rest) = rest.split_once(piece.as_str())?;
    }
    rest.strip_suffix(last.as_str()).map(drop)
}
