//! Collects the errors of all files.

use foldhash::HashSet;

use super::part::JoinPart;
use crate::sealed::input::read::says_nothing;
use crate::sealed::model::{Failure, FileText, say};

/// Each distinct error once, without the closing lines that say only that there was one.
pub(super) fn collect(parts: &mut [JoinPart]) -> Vec<Failure> {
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
