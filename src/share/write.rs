//! Builds a bundle. Every piece of the user's text passes through [`BundleWriter::stand_in`].

use super::format::{
    Bundle, BundleContent, Bundled, BundledStep, BundledValues, OF_ONE_UNIT, OF_SEVERAL_UNITS, ValueRelation,
    ValueSketch, WITH_STAND_INS,
};
use super::stand_ins::{PathOwner, StandIns};
use super::{layout, names, public, repeats, text};
use crate::diagnosis::{self, Convert, Engine, Language, QuoteKind, Sides};
use crate::report::HandOverOptions;
use crate::report::stand_ins::Salt;
use crate::report::view::HandOver;
use crate::sealed::{
    Datum, Diagnosis, Examination, FileReport, Fix, Gap, MASK, Masker, Quote, Quoted, RowValues, Sentence, Span, say,
};

const ABOUT: &str = "A diagnosis made by whyreplace, without property values, ids or log lines.";
const WITH_REAL_NAMES: &str = "Names are real.";
const WITH_NEW_KEYS: &str = "Names are real, but a new instance key that a fix made from a value is a stand-in.";
const WITH_REPEATS: &str = "An entry with `like` repeats the one at that place in its list, with other names.";
/// A larger bundle is written with repeats.
const MAX_PLAIN_BYTES: usize = 250_000;

/// `units` has the worst first.
pub(crate) fn write(
    units: &[&Diagnosis],
    files: &[FileReport],
    examined: &Examination,
    options: HandOverOptions,
    salt: &Salt,
) -> HandOver {
    let masker = &examined.masker;
    let mut writer = BundleWriter { masker, stand_ins: StandIns::new(options.keep_names), owner: PathOwner::User };
    let mut bundled: Vec<_> = units.iter().map(|diagnosis| writer.unit(diagnosis, options.language)).collect();
    if let Some(worst) = bundled.first_mut() {
        writer.owner = PathOwner::User;
        worst.gaps.extend(remarks(files).iter().map(|remark| remark.convert(&mut writer)));
    }
    let (stand_ins, rows) = writer.stand_ins.into_legend_and_rows();
    // The names that are kept from another bundle are still its stand-ins.
    let id = if rows.is_empty() { examined.bundle_ids.first().cloned() } else { Some(names::id(salt, &rows)) };
    let about_names = match (options.keep_names, &id) {
        (false, _) => WITH_STAND_INS,
        (true, None) => WITH_REAL_NAMES,
        (true, Some(_)) if rows.is_empty() => WITH_STAND_INS,
        (true, Some(_)) => WITH_NEW_KEYS,
    };
    let spell = |version, about: &[&str], content: BundleContent<'_>| {
        layout::text(&Bundle {
            whyreplace_bundle: version,
            about: about.join(" "),
            id: id.as_deref(),
            written_by: env!("CARGO_PKG_VERSION"),
            files: files.iter().map(|file| file.kind).collect(),
            content,
        })
    };
    let mut text = match &bundled[..] {
        [only] => spell(OF_ONE_UNIT, &[ABOUT, about_names], BundleContent::OneUnit(only)),
        units => spell(OF_SEVERAL_UNITS, &[ABOUT, about_names], BundleContent::SeveralUnits { units }),
    };
    if text.len() > MAX_PLAIN_BYTES {
        let mut room = repeats::MAX_EXPANDED_BYTES;
        let units = bundled.into_iter().map(|unit| repeats::shorten(unit, &mut room)).collect();
        text = spell(OF_SEVERAL_UNITS, &[ABOUT, about_names, WITH_REPEATS], BundleContent::WithRepeats { units });
    }
    let list = id.filter(|_| !rows.is_empty()).map(|id| names::write(&id, &rows)).unwrap_or_default();
    HandOver { text, stand_ins, list }
}

/// Whoever opens the bundle has none of the files, so what was said of them goes in as gaps.
fn remarks(files: &[FileReport]) -> Vec<Gap> {
    let mut remarks = Vec::new();
    for file in files {
        if let Some(problem) = &file.problem {
            remarks.push(Gap { text: say!("{} was not used. {}", &file.name, &problem.text), ..problem.clone() });
        }
        if let Some(note) = &file.note {
            remarks.push(Gap::new(say!("{}: {}", &file.name, note)));
        }
    }
    remarks
}

pub(super) struct BundleWriter<'a> {
    masker: &'a Masker,
    stand_ins: StandIns,
    /// Whose properties the paths now being written are.
    owner: PathOwner,
}

impl Convert<Quoted, Bundled> for BundleWriter<'_> {
    fn text(&mut self, sentence: &Sentence) -> String {
        let mut written = String::new();
        for span in &sentence.0 {
            match span {
                Span::Words(words) => text::push_words(&mut written, words),
                Span::Subject(pronoun) => text::push_words(&mut written, pronoun.word()),
                Span::Number(number) => text::push_piece(&mut written, text::COUNT, &number.to_string()),
                Span::Quote(quote) => match quote.kind() {
                    QuoteKind::Prose => text::push_words(&mut written, &self.stand_in(quote)),
                    kind => text::push_piece(&mut written, kind.into(), &self.stand_in(quote)),
                },
            }
        }
        written
    }

    fn resource(&mut self, resource: &Quote) -> String {
        self.stand_in(resource)
    }

    fn quote(&mut self, _: QuoteKind, quote: &Quote) -> String {
        self.stand_in(quote)
    }

    fn values(&mut self, values: &RowValues) -> BundledValues {
        let values = &*values.get();
        let (before, after) = (self.sketch(&values.before), self.sketch(&values.after));
        let are_set = before == ValueSketch::Set && after == ValueSketch::Set;
        BundledValues { before, after, compare: if are_set { self.relation(values) } else { None } }
    }

    fn steps(&mut self, fix: &Fix) -> Vec<BundledStep> {
        // A step may edit another resource than the one that its finding is about.
        let owner = self.owner.clone();
        let steps = fix.steps.iter().flat_map(|step| self.parts_of_step(step, fix.kind)).collect();
        self.owner = owner;
        steps
    }

    fn enter(&mut self, resources: &[Quote]) {
        let resources: Vec<_> = resources.iter().map(|resource| self.masker.show(resource).into()).collect();
        self.owner = self.stand_ins.owner(&resources);
    }
}

impl BundleWriter<'_> {
    fn unit(&mut self, diagnosis: &Diagnosis, chosen: Option<Language>) -> diagnosis::Diagnosis<Bundled> {
        self.stand_ins.engine = diagnosis.engine;
        let named = diagnosis.findings().flat_map(|finding| &finding.resources);
        for resource in named.chain(diagnosis.changes.iter().map(|change| &change.resource)) {
            self.stand_ins.learn(&self.masker.show(resource));
        }
        let language = chosen.filter(|_| diagnosis.engine == Engine::Pulumi).or(diagnosis.language);
        diagnosis::Diagnosis { language, ..diagnosis.convert(self) }
    }

    pub(super) fn stand_in(&mut self, quote: &Quote) -> String {
        let shown = self.masker.show(quote);
        match quote.kind() {
            QuoteKind::Resource => self.stand_ins.resource(&shown),
            QuoteKind::Name => self.stand_ins.name(&shown),
            QuoteKind::Type => self.stand_ins.kind(&shown),
            QuoteKind::Path => self.stand_ins.path(&shown, &self.owner),
            QuoteKind::Version => version(&shown).to_owned(),
            QuoteKind::Prose => shown.into(),
            // Two masks may hide different values, so they get no number that would call them equal.
            QuoteKind::Value if shown.contains(MASK) => "<value>".to_owned(),
            QuoteKind::Value => format!("<value {}>", self.stand_ins.number("value", &shown)),
            QuoteKind::Message => "<message>".to_owned(),
            QuoteKind::File => format!("<file {}>", self.stand_ins.number("file", &shown)),
        }
    }

    pub(super) fn proposed(&mut self, address: &Quote) -> String {
        self.stand_ins.proposed(&self.masker.show(address))
    }

    pub(super) fn provider_block(&mut self, provider: &Quote) -> String {
        self.stand_ins.provider_block(&self.masker.show(provider))
    }

    /// The value if it is `true` or `false`.
    pub(super) fn switch(&self, value: &Quote) -> Option<bool> {
        self.masker.show(value).parse().ok()
    }

    pub(super) fn sketch(&self, value: &Datum) -> ValueSketch {
        match value {
            Datum::Absent => ValueSketch::Absent,
            Datum::Null => ValueSketch::Null,
            Datum::Unknown => ValueSketch::Unknown,
            Datum::Secret => ValueSketch::Secret,
            Datum::Asset => ValueSketch::Asset,
            Datum::Text(text) => match &*self.masker.show(text) {
                MASK => ValueSketch::Secret,
                "" => ValueSketch::Empty,
                _ => ValueSketch::Set,
            },
            Datum::List(items) if items.is_empty() => ValueSketch::Empty,
            Datum::Map(members) if members.is_empty() => ValueSketch::Empty,
            Datum::Withheld | Datum::Bool(_) | Datum::Number(_) | Datum::List(_) | Datum::Map(_) => ValueSketch::Set,
        }
    }

    /// `None` when it cannot be told.
    fn relation(&self, Sides { before, after }: &Sides<Datum>) -> Option<ValueRelation> {
        if let (Datum::Text(before), Datum::Text(after)) = (before, after) {
            relation_of_texts(&self.masker.show(before), &self.masker.show(after))
                .or_else(|| Some(if before.equals(after)? { ValueRelation::Equal } else { ValueRelation::Differs }))
        } else if *before == Datum::Withheld || *after == Datum::Withheld {
            None
        } else if before != after {
            Some(ValueRelation::Differs)
        } else if is_fully_known(before) {
            Some(ValueRelation::Equal)
        } else {
            None
        }
    }
}

fn relation_of_texts(before: &str, after: &str) -> Option<ValueRelation> {
    if before.to_lowercase() != after.to_lowercase() {
        Some(ValueRelation::Differs)
    } else if before.contains(MASK) {
        None
    } else if before == after {
        Some(ValueRelation::Equal)
    } else {
        Some(ValueRelation::CaseOnly)
    }
}

/// A private build's suffix can name a branch or a person.
fn version(text: &str) -> &str {
    let without = |marks: &[char]| text.split(marks).next().unwrap_or_default();
    [text, without(&['+']), without(&['+', '-'])]
        .into_iter()
        .find(|text| public::is_release(text))
        .unwrap_or("<version>")
}

fn is_fully_known(value: &Datum) -> bool {
    match value {
        Datum::Unknown | Datum::Secret | Datum::Asset | Datum::Withheld => false,
        Datum::List(items) => items.iter().all(is_fully_known),
        Datum::Map(members) => members.iter().all(|(_, member)| is_fully_known(member)),
        Datum::Absent | Datum::Null | Datum::Bool(_) | Datum::Number(_) | Datum::Text(_) => true,
    }
}
