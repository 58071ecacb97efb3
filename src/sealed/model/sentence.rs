//! Wording that keeps our own words apart from the user's text, so that the latter is always masked.

use super::{Path, Quote, QuoteKind};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Span {
    /// Backticks within one span mark code.
    Words(&'static str),
    Number(usize),
    Quote(Quote),
    Subject(Pronoun),
}

/// Opens a clause about a finding's first resource. Where the sentence began with another, the name takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pronoun {
    It,
    Its,
}

impl Pronoun {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::It => "it",
            Self::Its => "its",
        }
    }
}

/// Built with [`say!`]. A `String` cannot enter one except as a [`Quote`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sentence(pub(crate) Box<[Span]>);

/// `say!("{} is replaced because {} changed", resource.quote(), &path)`.
///
/// Each `{}` takes a `Quote`, `&Path`, `&'static str`, `usize`, `Pronoun` or `Sentence`. Quotes are drawn as code,
/// so they need no backticks.
macro_rules! say {
    ($template:literal $(, $part:expr)* $(,)?) => {{
        // Has the compiler count the holes.
        let _ = || { let _ = format_args!($template $(, { let _ = stringify!($part); "" })*); };
        $crate::sealed::Sentence::fill($template, &mut [$($crate::sealed::Sentence::from($part)),*])
    }};
}
pub(crate) use say;

impl Sentence {
    pub(crate) fn fill(template: &'static str, parts: &mut [Self]) -> Self {
        let length = 1 + parts.iter().map(|part| part.0.len() + 1).sum::<usize>();
        let empty_ends = usize::from(template.starts_with("{}")) + usize::from(template.ends_with("{}"));
        let mut spans = Vec::with_capacity(length - empty_ends);
        let mut parts = parts.iter_mut();
        // Searching for one byte needs no preparing.
        let holes = memchr::memchr_iter(b'{', template.as_bytes()).filter(|&at| template[at..].starts_with("{}"));
        let mut start = 0;
        for end in holes.chain([template.len()]) {
            if start < end {
                spans.push(Span::Words(&template[start..end]));
            }
            if let Some(part) = parts.next() {
                spans.extend(std::mem::take(&mut part.0));
            }
            start = end + "{}".len();
        }
        Self(spans.into())
    }

    /// This sentence, a space, then the next.
    pub(crate) fn then(self, next: impl Into<Self>) -> Self {
        self.joined_with(next.into())
    }

    /// Not generic, so that its code is there once.
    fn joined_with(self, next: Self) -> Self {
        if self.is_empty() || next.is_empty() {
            return if self.is_empty() { next } else { self };
        }
        let mut spans = self.0.into_vec();
        spans.reserve_exact(1 + next.0.len());
        spans.push(Span::Words(" "));
        spans.extend(next.0);
        Self(spans.into())
    }

    /// The clause with `subject` in place of the pronoun that opens it, if one does.
    pub(crate) fn with_subject(&self, subject: impl Into<Self>) -> Option<Self> {
        let (Span::Subject(pronoun), rest) = self.0.split_first()? else { return None };
        let (subject, rest) = (subject.into(), Self(rest.into()));
        match pronoun {
            Pronoun::It => Some(say!("{}{}", subject, rest)),
            Pronoun::Its => Some(say!("{}'s{}", subject, rest)),
        }
    }

    /// What is left without names and numbers, which is the same for all sentences from one template.
    pub(crate) fn own_words(&self) -> impl Iterator<Item = &Span> {
        self.0.iter().filter(|span| match span {
            Span::Words(_) | Span::Subject(_) => true,
            Span::Quote(quote) => quote.kind() == QuoteKind::Prose,
            Span::Number(_) => false,
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// "1 resource", "3 resources".
pub(crate) fn count(number: usize, one: &'static str, many: &'static str) -> Sentence {
    say!("{} {}", number, if number == 1 { one } else { many })
}

/// "a", "a and b", "a, b and c", "a, b, c and 4 more".
pub(crate) fn list<T: Into<Sentence>>(items: impl IntoIterator<Item = T>) -> Sentence {
    const NAMED: usize = 3;
    let mut items = items.into_iter();
    let mut parts: Vec<Sentence> = items.by_ref().take(NAMED + 1).map(Into::into).collect();
    if let more @ 1.. = items.count() {
        parts.truncate(NAMED);
        parts.push(say!("{} more", more + 1));
    }
    let last = parts.pop().unwrap_or_default();
    match parts.into_iter().reduce(|head, next| say!("{}, {}", head, next)) {
        Some(head) => say!("{} and {}", head, last),
        None => last,
    }
}

impl From<Span> for Sentence {
    fn from(span: Span) -> Self {
        Self([span].into())
    }
}

impl From<&'static str> for Sentence {
    fn from(words: &'static str) -> Self {
        if words.is_empty() { Self::default() } else { Span::Words(words).into() }
    }
}

impl From<usize> for Sentence {
    fn from(number: usize) -> Self {
        Span::Number(number).into()
    }
}

impl From<Pronoun> for Sentence {
    fn from(pronoun: Pronoun) -> Self {
        Span::Subject(pronoun).into()
    }
}

impl From<Quote> for Sentence {
    fn from(quote: Quote) -> Self {
        Span::Quote(quote).into()
    }
}

impl From<&Quote> for Sentence {
    fn from(quote: &Quote) -> Self {
        quote.clone().into()
    }
}

impl From<&Path> for Sentence {
    fn from(path: &Path) -> Self {
        path.quote().into()
    }
}

impl From<&Sentence> for Sentence {
    fn from(sentence: &Sentence) -> Self {
        sentence.clone()
    }
}

/// `None` says nothing.
impl<T: Into<Sentence>> From<Option<T>> for Sentence {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}
