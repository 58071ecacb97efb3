//! Collects the errors of all files.

use foldhash::HashSet;

use super::part::FilePart;
use crate::sealed::input::read::says_nothing;
use crate::sealed::model::{Completeness, Failure, FileText, say};

#[derive(Clone, Copy, PartialEq)]
enum CommandKind {
    Preview,
    Refresh,
    Update,
}

/// The command that wrote a part, and how it ended.
fn command(part: &FilePart) -> Option<(CommandKind, Completeness)> {
    match (&part.reading.run, &part.reading.refresh) {
        (Some(run), _) if run.applied => Some((CommandKind::Update, run.completeness)),
        (Some(run), _) => Some((CommandKind::Preview, run.completeness)),
        (None, Some(refresh)) => Some((CommandKind::Refresh, refresh.completeness)),
        (None, None) => None,
    }
}

/// The errors of a command are history once the same command, added later, went through.
pub(super) fn drop_mended(parts: &mut [FilePart]) {
    for kind in [CommandKind::Preview, CommandKind::Refresh, CommandKind::Update] {
        let successes = parts.iter().filter(|part| command(part) == Some((kind, Completeness::Complete)));
        let Some(latest_success) = successes.map(|part| part.drop).max() else { continue };
        for part in parts.iter_mut() {
            let is_same_command = command(part).is_some_and(|(own, _)| own == kind);
            if is_same_command && part.drop < latest_success {
                part.reading.failures.clear();
            }
        }
    }
}

/// Each distinct error once, without the closing lines that say only that there was one.
pub(super) fn collect(parts: &mut [FilePart]) -> Vec<Failure> {
    let mut all = Vec::new();
    for part in parts.iter_mut().filter(|part| !part.reading.failures.is_empty()) {
        if !part.used {
            part.remark = part.remark.take().map(|remark| say!("Only its errors were used.").then(remark));
        }
        part.used = true;
        all.append(&mut part.reading.failures);
    }
    if all.iter().any(|failure| !says_nothing(&failure.message)) {
        all.retain(|failure| !says_nothing(&failure.message));
    }
    let placed_messages: HashSet<_> =
        all.iter().filter(|failure| is_placed(failure)).map(|failure| failure.message.clone()).collect();
    all.retain(|failure| is_placed(failure) || !placed_messages.contains(&failure.message));
    let mut seen = HashSet::default();
    all.retain(|failure| seen.insert((FailedResource::of(failure), failure.message.clone())));
    all
}

fn is_placed(failure: &Failure) -> bool {
    failure.resource.is_some() || failure.name.is_some()
}

#[derive(PartialEq, Eq, Hash)]
enum FailedResource {
    Address(FileText),
    Labels { kind: Option<FileText>, name: Option<FileText> },
}

impl FailedResource {
    fn of(failure: &Failure) -> Self {
        match &failure.resource {
            Some(address) => Self::Address(address.clone()),
            None => Self::Labels { kind: failure.kind.clone(), name: failure.name.clone() },
        }
    }
}
