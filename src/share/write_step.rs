//! Writes the steps of a fix. Import ids and source positions stay behind.

use super::format;
use super::write::Writer;
use crate::fix::{Alias, Block, Command, FixKind, OldParent, ResourceOption, StateEdit, Step, Target};
use crate::model::{Datum, Quote, QuoteKind};

impl format::Step {
    fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.with.insert(key.to_owned(), value.to_string());
        self
    }

    fn flag(self, key: &str, on: bool) -> Self {
        if on { self.set(key, on) } else { self }
    }
}

impl Writer<'_> {
    pub(super) fn steps(&mut self, step: &Step, fix: FixKind) -> Vec<format::Step> {
        vec![match step {
            Step::SetOptions { target, options } => {
                return options.iter().map(|option| self.option(target, option)).collect();
            }
            Step::EditState(edits) => return edits.iter().map(|edit| self.edit(edit)).collect(),
            Step::SetInput { target, path, value } => {
                self.enter([&target.resource]);
                let step = self.step("set-input", &[("path", path)]);
                let step = match value {
                    // What a fix takes back to is the user's value. What any other sets is our advice.
                    Datum::Bool(on) if fix != FixKind::RevertInput => step.set("switch", on),
                    Datum::Text(word) if word.kind() == QuoteKind::Prose => step.set("word", self.quote(word)),
                    Datum::Number(number) if number.kind() == QuoteKind::Prose => {
                        step.set("number", self.quote(number))
                    }
                    _ => step.set("to", self.side(value)),
                };
                self.aimed(step, target)
            }
            Step::AddBlocks(blocks) => return blocks.iter().map(|block| self.block(block)).collect(),
            Step::UsePackage { package, version, or_later } => {
                self.step("use-package", &[("package", package), ("version", version)]).flag("orLater", *or_later)
            }
            Step::Run(command) => self.command(command),
            Step::Manual(text) => format::Step { text: self.text(text), ..self.step("manual", &[]) },
        }]
    }

    fn step(&mut self, kind: &str, with: &[(&str, &Quote)]) -> format::Step {
        let step = format::Step { kind: kind.to_owned(), ..format::Step::default() };
        with.iter().fold(step, |step, (key, quote)| step.set(key, self.quote(quote)))
    }

    fn also(&mut self, step: format::Step, with: &[(&str, &Option<Quote>)]) -> format::Step {
        let given = with.iter().filter_map(|(key, quote)| Some((key, quote.as_ref()?)));
        given.fold(step, |step, (key, quote)| step.set(key, self.quote(quote)))
    }

    fn aimed(&mut self, step: format::Step, target: &Target) -> format::Step {
        step.set("resource", self.quote(&target.resource)).flag("component", target.is_component)
    }

    fn option(&mut self, target: &Target, option: &ResourceOption) -> format::Step {
        self.enter([&target.resource]);
        let step = match option {
            ResourceOption::Alias(Alias { old_urn, name, kind, parent, project }) => {
                let step = self.step("alias", &[("oldUrn", old_urn)]);
                let step = self.also(step, &[("oldName", name), ("oldType", kind), ("oldProject", project)]);
                match parent {
                    Some(OldParent::Resource(parent)) => step.set("oldParent", self.quote(parent)),
                    Some(OldParent::None) => step.flag("noParent", true),
                    None => step,
                }
            }
            ResourceOption::DeleteBeforeReplace => self.step("delete-before-replace", &[]),
            ResourceOption::CreateBeforeDestroy(on) => self.step("create-before-destroy", &[]).set("switch", on),
            ResourceOption::IgnoreChanges(paths) => {
                format::Step { paths: self.quotes(paths), ..self.step("ignore-changes", &[]) }
            }
            ResourceOption::Import(_) => self.step("import-option", &[]),
            ResourceOption::Protect(on) => self.step("protect", &[]).set("switch", on),
        };
        self.aimed(step, target)
    }

    fn block(&mut self, block: &Block) -> format::Step {
        match block {
            Block::Moved { from, to, across_types } => self
                .step("moved-block", &[("from", from)])
                .set("to", self.proposed(to))
                .flag("acrossTypes", *across_types),
            Block::Import { to, id: _ } => self.step("import-block", &[("to", to)]),
            Block::Removed { from } => self.step("removed-block", &[("from", from)]),
            Block::ProviderSetting { provider, path, value } => {
                let step = self.step("provider-setting", &[("path", path)]);
                step.set("provider", self.provider_block(provider)).set("switch", value)
            }
        }
    }

    fn edit(&mut self, edit: &StateEdit) -> format::Step {
        match edit {
            StateEdit::Reorder => self.step("edit-reorder", &[]),
            StateEdit::DropDanglingReferences => self.step("edit-drop-dangling", &[]),
            StateEdit::RestoreMagic => self.step("edit-restore-magic", &[]),
            StateEdit::ClearPendingOperations => self.step("edit-clear-pending", &[]),
            StateEdit::Rewrite { old, new, new_parent } => {
                let step = self.step("edit-rewrite", &[("from", old), ("to", new)]);
                self.also(step, &[("parent", new_parent)])
            }
            StateEdit::SetProviderVersion { provider, version } => {
                self.step("edit-provider-version", &[("resource", provider), ("version", version)])
            }
            StateEdit::Forget { resource } => self.step("edit-forget", &[("resource", resource)]),
        }
    }

    fn command(&mut self, command: &Command) -> format::Step {
        match command {
            Command::BackUpState => self.step("back-up-state", &[]),
            Command::Preview => self.step("preview", &[]),
            Command::SavePreview => self.step("save-preview", &[]),
            Command::SaveState => self.step("save-state", &[]),
            Command::Update => self.step("update", &[]),
            Command::UpdateTarget(resource) => self.step("update-target", &[("resource", resource)]),
            Command::Refresh => self.step("refresh", &[]),
            Command::ShowDrift => self.step("show-drift", &[]),
            Command::RefreshRunProgram => self.step("refresh-run-program", &[]),
            Command::RefreshRunProgramByEnvironment => self.step("refresh-run-program-by-environment", &[]),
            Command::ClearPendingCreates => self.step("clear-pending-creates", &[]),
            Command::ImportPendingCreate { resource, id: _ } => {
                self.step("import-pending-create", &[("resource", resource)])
            }
            Command::Import { resource, id: _, parent, provider } => {
                let step = self.step("import", &[("resource", resource)]);
                self.also(step, &[("parent", parent), ("provider", provider)])
            }
            Command::StateRemove { resource, force } => {
                self.step("state-remove", &[("resource", resource)]).flag("force", *force)
            }
            Command::StateMove { from, to } => self.step("state-move", &[("from", from), ("to", to)]),
            Command::StateRepair => self.step("state-repair", &[]),
            Command::Unprotect(resource) => self.step("unprotect", &[("resource", resource)]),
            Command::Untaint(resource) => self.step("untaint", &[("resource", resource)]),
            Command::RenameStack { project, stack } => {
                self.step("rename-stack", &[("project", project), ("stack", stack)])
            }
            Command::SetConfig { key, value } => {
                let step = self.step("set-config", &[("path", key)]);
                self.switch(value).into_iter().fold(step, |step, on| step.set("switch", on))
            }
            Command::SaveSchema { package, version } => {
                self.step("save-schema", &[("package", package), ("version", version)])
            }
        }
    }
}
