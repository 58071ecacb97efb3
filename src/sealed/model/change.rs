//! What a preview, plan or update does to one resource. A replace is one change, however many steps it took.

use super::{Action, FileText, Path, Quote, ReplaceOrder, Resource};

/// A reason that the engine states beside the paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Tainted,
    /// Terraform's `-replace`.
    Requested,
    /// Terraform's `replace_triggered_by`.
    Triggered,
    /// The provider demands the replace, although this file may not say for which path.
    CannotUpdate,
    /// Pulumi's `import-replacement`, or a Terraform import that is planned together with a replace.
    Imported,
    /// Pulumi's `read-replacement`: a `.get()` takes the place of an owned resource.
    NowRead,
    /// A `moved` block's `to` is not in the configuration.
    NoMoveTarget,
    /// The index is past `count`, the key left `for_each`, or the kind of key changed.
    KeyGone,
    /// OpenTofu's `enabled` is false.
    Disabled,
    /// The block or its module is gone.
    BlockGone,
    /// A data source waits for unknown arguments.
    ReadAwaitsValues,
    /// A data source waits for a dependency that has changes.
    ReadAwaitsDependency,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Progress {
    #[default]
    Planned,
    /// A real run began it, and the file does not show it ending.
    Started,
    Done,
    Failed,
}

/// One entry of Pulumi's `detailedDiff`.
#[derive(Clone, Debug)]
pub(crate) struct PathDiff {
    pub(crate) path: Path,
    pub(crate) forces_replace: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// The new address. After an alias or `moved` block, `old.address` differs from it.
    pub(crate) address: FileText,
    pub(crate) action: Action,
    /// Set for a replace, when the file shows it.
    pub(crate) order: Option<ReplaceOrder>,
    /// Present for all but a create, an import and a first read; its bags may be unknown.
    pub(crate) old: Option<Box<Resource>>,
    /// Present for all but a delete and a forget; its bags may be unknown.
    pub(crate) new: Option<Box<Resource>>,
    /// As the engine wrote them on the `replace` step (Pulumi's `id` and `provider` too), or `replace_paths`.
    pub(crate) replace_keys: Vec<Path>,
    /// Keys found only on the `create-replacement` step of a dependent that is deleted first.
    pub(crate) dependent_keys: Vec<Path>,
    /// Pulumi's `diffReasons`.
    pub(crate) diff_keys: Vec<Path>,
    /// The printed diff stops midway, so more properties may change than it names.
    pub(crate) is_cut_off: bool,
    /// `None` when the provider gave no detailed diff.
    pub(crate) detailed: Option<Vec<PathDiff>>,
    pub(crate) reason: Option<Reason>,
    /// The old object stays in the cloud: `retainOnDelete`, a replace that forgets, or one of a read resource.
    pub(crate) keeps_old_object: bool,
    pub(crate) progress: Progress,
    /// A real run got through the delete of a replace, whatever became of the create.
    pub(crate) delete_ended: bool,
    /// See [`Run::is_undated`](super::Run::is_undated).
    pub(crate) is_undated: bool,
}

impl Change {
    pub(crate) fn new(address: FileText, action: Action) -> Self {
        Self {
            address,
            action,
            order: None,
            old: None,
            new: None,
            replace_keys: Vec::new(),
            dependent_keys: Vec::new(),
            diff_keys: Vec::new(),
            is_cut_off: false,
            detailed: None,
            reason: None,
            keeps_old_object: false,
            progress: Progress::Planned,
            delete_ended: false,
            is_undated: false,
        }
    }

    pub(crate) fn quote(&self) -> Quote {
        Quote::resource(&self.address)
    }

    /// A paste shows only some of its properties.
    pub(crate) fn is_unnamed(&self) -> bool {
        self.quote().is_unnamed()
    }

    /// The new side, else the old.
    pub(crate) fn resource(&self) -> Option<&Resource> {
        self.new.as_deref().or(self.old.as_deref())
    }

    /// The entry that it leaves in the state.
    pub(crate) fn result(&self) -> Option<&Resource> {
        self.resource().filter(|_| !matches!(self.action, Action::Delete | Action::Forget))
    }

    /// Whether a real run has deleted the old object.
    pub(crate) fn has_deleted(&self) -> bool {
        self.action.removes() && !self.keeps_old_object && (self.delete_ended || self.progress == Progress::Done)
    }

    /// "will be", or "was" once a real run has done it, or "is" when the file does not say.
    pub(crate) fn will_be(&self) -> &'static str {
        match self.progress {
            Progress::Done => "was",
            _ if self.is_undated => "is",
            _ => "will be",
        }
    }

    pub(crate) fn sides(&self) -> Option<(&Resource, &Resource)> {
        self.old.as_deref().zip(self.new.as_deref())
    }
}
