//! All that the page remembers, and what changes it.

use std::rc::Rc;

use web_sys::File;
use whyreplace::report::view::View;
use whyreplace::report::{Language, Options, Shell};
use yew::prelude::*;

use super::by_identity::ByIdentity;

pub(super) type Dispatcher = UseReducerDispatcher<PageState>;

/// A button's callback that dispatches the action.
pub(super) fn on_click(dispatcher: &Dispatcher, action: PageAction) -> Callback<MouseEvent> {
    let dispatcher = dispatcher.clone();
    Callback::from(move |_| dispatcher.dispatch(action.clone()))
}

#[derive(Clone, Default)]
pub(super) struct PageState {
    pub(super) files: Vec<DroppedFile>,
    pub(super) is_example: bool,
    pub(super) status: WorkStatus,
    pub(super) options: Options,
    /// The rule whose page a link opened.
    pub(super) rule: Option<String>,
    /// Rises whenever the files are to be diagnosed again. It numbers the drops too.
    pub(super) round: u32,
    /// Rises whenever the worker is to be replaced.
    pub(super) worker_number: u32,
}

#[derive(Clone, PartialEq)]
pub(super) struct DroppedFile {
    pub(super) file: File,
    /// The round in which it came.
    pub(super) drop: u32,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum WorkStatus {
    #[default]
    Empty,
    Working {
        percent_read: u8,
    },
    Done(ByIdentity<View>),
    Cancelled,
    Crashed,
}

impl WorkStatus {
    pub(super) fn view(&self) -> Option<&ByIdentity<View>> {
        match self {
            Self::Done(view) => Some(view),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) enum PageAction {
    Add(Vec<File>),
    OpenExample(Vec<File>),
    Remove(usize),
    Clear,
    Cancel,
    Retry,
    Progress(u8),
    Show { round: u32, view: Box<View> },
    Crashed,
    SetLanguage(Language),
    SetShell(Shell),
    ShowRule(Option<String>),
}

impl Reducible for PageState {
    type Action = PageAction;

    fn reduce(self: Rc<Self>, action: PageAction) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            PageAction::Add(files) | PageAction::OpenExample(files) if files.is_empty() => {}
            PageAction::Add(files) => {
                if state.is_example {
                    state.clear();
                }
                state.add(files);
            }
            PageAction::OpenExample(files) => {
                state.clear();
                state.add(files);
                state.is_example = true;
            }
            PageAction::Remove(index) if state.files.len() > 1 => {
                if index < state.files.len() {
                    state.files.remove(index);
                    state.begin();
                }
            }
            PageAction::Remove(_) | PageAction::Clear => state.clear(),
            PageAction::Cancel => state.stop(WorkStatus::Cancelled),
            // A worker that cannot even start is not replaced until there is work for it.
            PageAction::Crashed => state.status = WorkStatus::Crashed,
            PageAction::Retry => state.begin(),
            PageAction::Progress(percent) => {
                if let WorkStatus::Working { percent_read } = &mut state.status {
                    *percent_read = percent;
                }
            }
            PageAction::Show { round, view } => {
                if round == state.round {
                    state.status = WorkStatus::Done(ByIdentity(view.into()));
                }
            }
            PageAction::SetLanguage(language) => state.options.language = Some(language),
            PageAction::SetShell(shell) => state.options.shell = shell,
            PageAction::ShowRule(rule) => state.rule = rule,
        }
        state.into()
    }
}

impl PageState {
    /// A file replaces an earlier one of its name: once that is overwritten on disk, the browser cannot read it.
    fn add(&mut self, files: Vec<File>) {
        let names: Vec<_> = files.iter().map(File::name).collect();
        self.files.retain(|earlier| !names.contains(&earlier.file.name()));
        self.begin();
        self.files.extend(files.into_iter().map(|file| DroppedFile { file, drop: self.round }));
    }

    fn begin(&mut self) {
        if matches!(self.status, WorkStatus::Crashed) {
            self.worker_number += 1;
        }
        self.status = WorkStatus::Working { percent_read: 0 };
        self.rule = None;
        self.round += 1;
    }

    fn stop(&mut self, status: WorkStatus) {
        self.status = status;
        self.round += 1;
        self.worker_number += 1;
    }

    fn clear(&mut self) {
        // With no files the worker is unused, and worth keeping: it is warm.
        if !self.files.is_empty() {
            self.files.clear();
            self.is_example = false;
            self.stop(WorkStatus::Empty);
        }
    }
}
