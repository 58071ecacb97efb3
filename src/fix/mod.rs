//! Fixes as data. Nothing here knows a programming language or a shell.

mod command;
mod edit;
mod language;
mod plan;
mod step;

pub(crate) use command::Command;
pub(crate) use edit::StateEdit;
pub(crate) use language::guess_language;
pub(crate) use plan::plan;
pub(crate) use step::{Alias, Block, OldParent, ResourceOption, Step, Target};

use crate::model::Sentence;

macro_rules! fix_kinds {
    ($($kind:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum FixKind { $($kind),* }

        impl FixKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind),*];

            /// The name in the report.
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }
        }
    };
}

fix_kinds! {
    Alias = "alias",
    MovedBlock = "moved-block",
    RenameStack = "rename-stack",
    Import = "import",
    RemoveImportOption = "remove-import-option",
    DeleteBeforeReplace = "delete-before-replace",
    CreateBeforeDestroy = "create-before-destroy",
    RenamePhysical = "rename-physical",
    IgnoreChanges = "ignore-changes",
    RevertInput = "revert-input",
    KeepProvider = "keep-provider",
    RefreshRunProgram = "refresh-run-program",
    UpdateWithoutRefresh = "update-without-refresh",
    PinProvider = "pin-provider",
    UpgradeProvider = "upgrade-provider",
    UpgradeCli = "upgrade-cli",
    Unprotect = "unprotect",
    DisableDeletionGuard = "disable-deletion-guard",
    RetainOnDelete = "retain-on-delete",
    StateEdit = "state-edit",
    ClearPending = "clear-pending",
    RemoveInline = "remove-inline",
    DetachDependent = "detach-dependent",
    ProviderSetting = "provider-setting",
    BackupFirst = "backup-first",
    RecheckFiles = "recheck-files",
    NoneNeeded = "none-needed",
}

/// The worst that following a fix can do, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Risk {
    /// Touches neither the cloud nor the state until a preview has confirmed it.
    Safe,
    /// Edits the state, or leaves something unmanaged or unapplied.
    Care,
    /// Something is unavailable for a while.
    Downtime,
    /// Lets a delete go ahead.
    Destructive,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fix {
    pub(crate) kind: FixKind,
    /// An order, without a full stop: "Add an alias to the old name".
    pub(crate) title: Sentence,
    pub(crate) risk: Risk,
    /// What it costs, what it needs first, or when it is the wrong choice. May be empty.
    pub(crate) caution: Sentence,
    pub(crate) steps: Vec<Step>,
    /// What the next preview or run shows if it worked. May be empty.
    pub(crate) expect: Sentence,
    /// The way back, when it is not simply to undo the steps. May be empty.
    pub(crate) undo: Sentence,
}

impl Fix {
    pub(crate) fn new(kind: FixKind, risk: Risk, title: impl Into<Sentence>) -> Self {
        let (caution, steps, expect, undo) = Default::default();
        Self { kind, title: title.into(), risk, caution, steps, expect, undo }
    }

    pub(crate) fn title(mut self, title: impl Into<Sentence>) -> Self {
        self.title = title.into();
        self
    }

    pub(crate) fn step(self, step: impl Into<Step>) -> Self {
        self.add(step.into())
    }

    pub(crate) fn steps(self, steps: impl IntoIterator<Item = impl Into<Step>>) -> Self {
        steps.into_iter().fold(self, Self::step)
    }

    fn add(mut self, step: Step) -> Self {
        let separate = match self.steps.last_mut() {
            Some(last) => last.absorb(step),
            None => Some(step),
        };
        self.steps.extend(separate);
        self
    }

    /// Adds to the caution.
    pub(crate) fn caution(mut self, caution: impl Into<Sentence>) -> Self {
        self.caution = std::mem::take(&mut self.caution).then(caution);
        self
    }

    pub(crate) fn expect(mut self, expect: impl Into<Sentence>) -> Self {
        self.expect = expect.into();
        self
    }

    pub(crate) fn undo(mut self, undo: impl Into<Sentence>) -> Self {
        self.undo = undo.into();
        self
    }
}
