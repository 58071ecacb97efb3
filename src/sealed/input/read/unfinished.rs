//! Records for the runs that a file speaks of, but does not hold.

use crate::sealed::input::reading::{Reading, Record};
use crate::sealed::model::{Completeness, Detail, Engine, FileKind, Gap, Run, Sentence};

/// A run of which nothing is known. `why` says how the file shows that there is one.
pub(super) fn missing_run(kind: FileKind, engine: Engine, why: impl Into<Sentence>) -> Record {
    let run = Run { completeness: Completeness::Partial, detail: Detail::Text, ..Run::default() };
    let gaps = vec![Gap::settled_by(why, engine.preview_command())];
    Record::new(kind, Reading { engine: Some(engine), run: Some(run), gaps, ..Reading::default() })
}

/// Whether it holds a run, a refresh, or the errors of one.
pub(super) fn tells_of_a_run(reading: &Reading) -> bool {
    reading.has_run_or_refresh() || !reading.failures.is_empty()
}

/// Whether it tells of a run that failed, or of only a part of one.
pub(super) fn falls_short(reading: &Reading) -> bool {
    let of_run = reading.run.as_ref().map(|run| run.completeness);
    let completeness = of_run.or(reading.refresh.as_ref().map(|refresh| refresh.completeness));
    !reading.failures.is_empty() || completeness.is_some_and(|it| it != Completeness::Complete)
}
