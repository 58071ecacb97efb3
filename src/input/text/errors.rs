//! The errors in a log, each with the resource under which it was printed.

use foldhash::HashSet;

use super::{column, is_type};
use crate::catalog::classify_error;
use crate::input::message;
use crate::model::pulumi::Urn;
use crate::model::{Failure, FileText};

/// Nothing marks the end of the last error of a log.
const MAX_LINES: usize = 200;
/// How much prose is searched for a known error. More than this is a document, not a ticket.
const MAX_PROSE_BYTES: usize = 16_000;

/// A shortened type and a name.
type Owner = (FileText, FileText);

#[derive(Default)]
pub(super) struct Errors {
    /// The heading in `Diagnostics:` that the lines stand under, and its column.
    owner: Option<(Owner, usize)>,
    open: Option<Open>,
    found: Vec<Failure>,
    /// A row has only the first line of an error, so these stand in when the diagnostics are missing.
    from_rows: Vec<Failure>,
    prose: String,
}

struct Open {
    owner: Option<Owner>,
    text: String,
    lines: usize,
    is_from_row: bool,
    follows_blank: bool,
}

impl Errors {
    /// Takes a line that is neither a step nor part of the frame.
    pub(super) fn add_line(&mut self, line: &str) {
        let text = line.trim();
        let indent = column(line, line.trim_start());
        let is_under_owner = self.owner.as_ref().is_some_and(|(_, column)| indent > *column);
        let follows_blank = self.open.as_ref().is_some_and(|open| open.follows_blank);
        if text.is_empty() {
            self.open.iter_mut().for_each(|open| open.follows_blank = true);
        } else if let Some(owner) = owner(text) {
            self.close();
            self.owner = Some((owner, indent));
        } else if text.starts_with("warning:") && message::is_forecast(text) {
            self.close();
            self.start(self.owner.as_ref().map(|(owner, _)| owner.clone()), text, false);
        } else if is_aside(text) {
            self.close();
        } else if text.starts_with("error:") || text.starts_with("Error: ") && (self.open.is_none() || follows_blank) {
            self.close();
            self.owner.take_if(|_| follows_blank && !is_under_owner);
            self.start(self.owner.as_ref().map(|(owner, _)| owner.clone()), text, false);
        } else if let Some(open) = self.open.as_mut().filter(|open| !open.follows_blank || is_under_owner) {
            (open.lines, open.follows_blank) = (open.lines + 1, false);
            open.text.extend([" ", text].into_iter().filter(|_| open.lines < MAX_LINES));
        } else {
            self.close();
            self.owner.take_if(|_| follows_blank);
        }
        if self.prose.len() <= MAX_PROSE_BYTES {
            self.prose.extend([text, "\n"]);
        }
    }

    pub(super) fn add_from_row(&mut self, kind: &str, name: &str, text: &str) {
        self.start(Some((kind.into(), name.into())), text, true);
    }

    /// A step, or a line of the frame, ends both the error and the heading that it stood under.
    pub(super) fn interrupt(&mut self) {
        self.close();
        self.owner = None;
    }

    fn start(&mut self, owner: Option<Owner>, text: &str, is_from_row: bool) {
        self.open = Some(Open { owner, text: text.to_owned(), lines: 1, is_from_row, follows_blank: false });
    }

    fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        let list = if open.is_from_row { &mut self.from_rows } else { &mut self.found };
        list.push(failure(open.owner, &open.text));
    }

    /// People also quote an error in a sentence, without the word that Pulumi puts before it.
    pub(super) fn fall_back_on_prose(&mut self) {
        self.close();
        let says_something = |failure: &Failure| !message::says_nothing(&failure.message);
        if self.found.iter().chain(&self.from_rows).any(says_something) || self.prose.len() > MAX_PROSE_BYTES {
            return;
        }
        for paragraph in self.prose.split("\n\n").filter(|paragraph| !paragraph.trim_start().starts_with("warning:")) {
            let Some(known) = classify_error(paragraph) else { continue };
            let says_it_all = |line: &&str| classify_error(line).as_ref() == Some(&known);
            let owner = paragraph.lines().find_map(owner);
            self.found.push(failure(owner, paragraph.lines().find(says_it_all).unwrap_or(paragraph)));
        }
    }

    pub(super) fn finish(mut self) -> Vec<Failure> {
        self.close();
        let told: HashSet<_> = self.found.iter().map(|failure| (failure.kind.clone(), failure.name.clone())).collect();
        self.from_rows.retain(|failure| !told.contains(&(failure.kind.clone(), failure.name.clone())));
        self.found.append(&mut self.from_rows);
        self.found.retain(|failure| !message::is_only_a_check(&failure.message));
        self.found
    }
}

fn failure(owner: Option<Owner>, text: &str) -> Failure {
    let message = message::tidy(text);
    let named = subject(&message).and_then(|urn| Some((urn, Urn::parse(urn)?)));
    let resource = named.filter(|(_, urn)| owner.as_ref().is_none_or(|(_, name)| *name == urn.name));
    let resource = resource.map(|(urn, _)| message.share(urn));
    let (kind, name) = owner.unzip();
    Failure { resource, kind, name, message }
}

/// The URN with which the engine, or a provider, says whose error this is.
fn subject(message: &str) -> Option<&str> {
    if let Some(quoted) = ["resource \"", "unable to replace resource \"", "unable to delete resource \""]
        .iter()
        .find_map(|words| message.strip_prefix(words))
    {
        return quoted.split('"').next();
    }
    let rest = ["creating ", "updating ", "deleting ", "refreshing ", "reading ", "diffing "]
        .iter()
        .find_map(|verb| message.strip_prefix(verb))?;
    rest.split_once(": ").map(|(urn, _)| urn)
}

/// `aws:s3:Bucket (logs):`
fn owner(text: &str) -> Option<Owner> {
    let (kind, name) = text.strip_suffix("):")?.split_once(" (")?;
    is_type(kind).then(|| (kind.into(), name.into()))
}

/// Lines of another severity, and those that a CI system adds at the end.
fn is_aside(text: &str) -> bool {
    let starts = [
        "warning:",
        "info:",
        "debug:",
        "##[",
        "exit status ",
        "code: ",
        "stderr:",
        "err?:",
        "View in Browser",
        "View Live",
    ];
    starts.iter().any(|start| text.starts_with(start)) || text.contains("Process completed with exit code")
}
