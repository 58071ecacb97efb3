//! All that the page remembers, and what changes it.

use std::rc::Rc;

use web_sys::File;
use whyreplace::report::view::View;
use whyreplace::report::{Language, Options, Shell};
use yew::{Reducible, UseReducerDispatcher};

use super::Shared;

pub(super) type Dispatcher = UseReducerDispatcher<State>;

#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) files: Vec<Dropped>,
    pub(super) is_example: bool,
    pub(super) phase: Phase,
    pub(super) options: Options,
    /// The rule whose page a link opened.
    pub(super) rule: Option<String>,
    /// Rises whenever the files are to be diagnosed again. It numbers the drops too.
    pub(super) round: u32,
    /// Rises whenever the worker is to be replaced.
    pub(super) worker: u32,
}

#[derive(Clone)]
pub(super) struct Dropped {
    pub(super) file: File,
    pub(super) drop: u32,
}

#[derive(Clone, Default)]
pub(super) enum Phase {
    #[default]
    Empty,
    /// With the percentage read.
    Working(u8),
    Done(Shared<View>),
    Cancelled,
    Crashed,
}

pub(super) enum Action {
    Add(Vec<File>),
    OpenExample(Vec<File>),
    Remove(usize),
    Clear,
    Cancel,
    Retry,
    Progress(u8),
    Show { round: u32, view: Box<View> },
    Crashed,
    Language(Language),
    Shell(Shell),
    Rule(Option<String>),
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            Action::Add(files) | Action::OpenExample(files) if files.is_empty() => {}
            Action::Add(files) => {
                if state.is_example {
                    state.clear();
                }
                state.add(files);
            }
            Action::OpenExample(files) => {
                state.clear();
                state.add(files);
                state.is_example = true;
            }
            Action::Remove(index) if state.files.len() > 1 => {
                if index < state.files.len() {
                    state.files.remove(index);
                    state.begin();
                }
            }
            Action::Remove(_) | Action::Clear => state.clear(),
            Action::Cancel => state.stop(Phase::Cancelled),
            // A worker that cannot even start is not replaced until there is work for it.
            Action::Crashed => state.phase = Phase::Crashed,
            Action::Retry => state.begin(),
            Action::Progress(percent) => {
                if let Phase::Working(read) = &mut state.phase {
                    *read = percent;
                }
            }
            Action::Show { round, view } => {
                if round == state.round {
                    state.phase = Phase::Done(Shared(view.into()));
                }
            }
            Action::Language(language) => state.options.language = Some(language),
            Action::Shell(shell) => state.options.shell = shell,
            Action::Rule(rule) => state.rule = rule,
        }
        state.into()
    }
}

impl State {
    /// A file replaces an earlier one of its name: once that is overwritten on disk, the browser cannot read it.
    fn add(&mut self, files: Vec<File>) {
        let names: Vec<_> = files.iter().map(File::name).collect();
        self.files.retain(|earlier| !names.contains(&earlier.file.name()));
        self.begin();
        self.files.extend(files.into_iter().map(|file| Dropped { file, drop: self.round }));
    }

    fn begin(&mut self) {
        if matches!(self.phase, Phase::Crashed) {
            self.worker += 1;
        }
        self.phase = Phase::Working(0);
        self.rule = None;
        self.round += 1;
    }

    fn stop(&mut self, phase: Phase) {
        self.phase = phase;
        self.round += 1;
        self.worker += 1;
    }

    fn clear(&mut self) {
        // With no files the worker is unused, and worth keeping: it is warm.
        if !self.files.is_empty() {
            self.files.clear();
            self.is_example = false;
            self.stop(Phase::Empty);
        }
    }
}
