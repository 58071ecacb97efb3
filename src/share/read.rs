//! Opens a bundle. What this release does not know is read as the worse case, and never as an all-clear.

use serde::Deserialize;
use serde_json::Value;

use super::format::{
    Bundled, BundledValues, LATEST_VERSION, OF_ONE_UNIT, OF_SEVERAL_UNITS, ValueRelation, ValueSketch, WITH_STAND_INS,
};
use super::stand_ins::{SEPARATORS, is_stand_in};
use super::text::{self, Piece};
use super::vet::vet;
use super::{read_step, repeats, trust};
use crate::diagnosis::{self, Convert, QuoteKind, Sides};
use crate::report::stand_ins::{NO_ID, is_id};
use crate::sealed::{
    Datum, Diagnosis, Fix, Gap, OpenedBundle, Quote, Quoted, RowValues, Sentence, Span, Step, count, say,
};

/// The error is whole sentences.
pub(crate) fn read(text: &str) -> Result<OpenedBundle, Sentence> {
    let mut json: Value = serde_json::from_str(text).map_err(|error| {
        ask_again(if error.is_eof() { say!("cut off") } else { say!("damaged at line {}", error.line()) })
    })?;
    let version = json["whyreplaceBundle"].as_u64().unwrap_or_default();
    if version > LATEST_VERSION {
        let version = usize::try_from(version).unwrap_or(usize::MAX);
        return Err(say!(
            "This hand-over bundle has format version {}. Open it in a later release of whyreplace.",
            version
        ));
    }
    let id = id(&json);
    let units = match (version, json.get_mut("units").map(Value::take)) {
        (OF_ONE_UNIT, _) => vec![json],
        (OF_SEVERAL_UNITS, Some(Value::Array(mut units))) if !units.is_empty() => {
            let mut room = repeats::MAX_EXPANDED_BYTES;
            for unit in &mut units {
                repeats::expand(unit, &mut room).ok_or_else(|| ask_again(say!("damaged, or too large")))?;
            }
            units
        }
        _ => return Err(ask_again(say!("incomplete"))),
    };
    Ok(OpenedBundle { units: units.into_iter().map(read_unit).collect::<Result<_, _>>()?, id })
}

fn id(bundle: &Value) -> Option<String> {
    if let Some(id) = bundle["id"].as_str().filter(|id| is_id(id)) {
        return Some(id.to_owned());
    }
    let has_stand_ins = bundle["about"].as_str().is_some_and(|about| about.contains(WITH_STAND_INS));
    if has_stand_ins || has_proposed_stand_in(bundle) { Some(NO_ID.to_owned()) } else { None }
}

/// The first release kept real names, but for the keys that its `moved` blocks proposed.
fn has_proposed_stand_in(json: &Value) -> bool {
    let key = json["with"]["to"].as_str().and_then(|to| to.strip_suffix("\"]")?.rsplit_once("[\""));
    match json {
        _ if key.is_some_and(|(_, key)| key.split(SEPARATORS).any(is_stand_in)) => true,
        Value::Array(items) => items.iter().any(has_proposed_stand_in),
        Value::Object(members) => members.values().any(has_proposed_stand_in),
        _ => false,
    }
}

fn read_unit(mut json: Value) -> Result<Diagnosis, Sentence> {
    let has = |key| json[key].as_str().is_some_and(|text| !text.is_empty());
    if !has("engine") || !has("verdict") {
        return Err(ask_again(say!("incomplete")));
    }

    let unknown_changes = vet(&mut json);
    // The error's text would quote the file.
    let bundled = diagnosis::Diagnosis::<Bundled>::deserialize(json).map_err(|_| ask_again(say!("damaged")))?;
    let mut diagnosis = bundled.convert(&mut BundleReader);
    diagnosis.cards.retain(|card| !card.findings.is_empty());
    if unknown_changes > 0 {
        let changes = count(unknown_changes, "change", "changes");
        diagnosis.gaps.push(Gap::new(say!("Only a later release of whyreplace can show {} in this bundle.", changes)));
    }
    Ok(diagnosis)
}

fn ask_again(fault: Sentence) -> Sentence {
    say!("This hand-over bundle is {}. Ask for it again, as an attachment.", fault)
}

struct BundleReader;

impl Convert<Bundled, Quoted> for BundleReader {
    fn text(&mut self, text: &String) -> Sentence {
        sentence(text)
    }

    fn resource(&mut self, resource: &String) -> Quote {
        trust::quote(QuoteKind::Resource, resource)
    }

    fn quote(&mut self, kind: QuoteKind, text: &String) -> Quote {
        trust::quote(kind, text)
    }

    fn values(&mut self, values: &BundledValues) -> RowValues {
        let (before, after) = match values.compare {
            Some(ValueRelation::Equal) => ("<same value>", "<same value>"),
            Some(ValueRelation::CaseOnly) => ("<same but for case>", "<SAME BUT FOR CASE>"),
            Some(ValueRelation::Differs) => ("<old value>", "<new value>"),
            None => return Sides { before: datum(values.before), after: datum(values.after) }.into(),
        };
        Sides { before: Datum::Text(Quote::value(before)), after: Datum::Text(Quote::value(after)) }.into()
    }

    fn steps(&mut self, fix: &diagnosis::Fix<Bundled>) -> Vec<Step> {
        // The builder joins the steps that the writer split.
        Fix::new(fix.kind, fix.risk, "").steps(fix.steps.iter().map(read_step::step)).steps
    }
}

pub(super) fn sentence(text: &str) -> Sentence {
    Sentence(text::pieces(text).into_iter().map(span).collect())
}

fn span(Piece { kind, content }: Piece) -> Span {
    if kind.is_empty() {
        return Span::Quote(trust::quote(QuoteKind::Prose, &content));
    }
    if kind == text::COUNT
        && let Ok(number) = content.parse()
    {
        return Span::Number(number);
    }
    let kind = match kind.parse() {
        // Words cut into pieces could be joined into a link again.
        Ok(QuoteKind::Prose) | Err(_) => QuoteKind::Name,
        Ok(kind) => kind,
    };
    Span::Quote(trust::quote(kind, &content))
}

fn datum(sketch: ValueSketch) -> Datum {
    match sketch {
        ValueSketch::Absent => Datum::Absent,
        ValueSketch::Null => Datum::Null,
        ValueSketch::Empty => Datum::Text(Quote::value("")),
        ValueSketch::Unknown => Datum::Unknown,
        ValueSketch::Secret => Datum::Secret,
        ValueSketch::Asset => Datum::Asset,
        ValueSketch::Set => Datum::Withheld,
    }
}
