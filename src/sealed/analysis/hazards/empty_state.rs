//! Whether the run starts from a state with nothing in it.

use crate::sealed::analysis::Facts;
use crate::sealed::analysis::inventory::is_saved_plan;
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::{Action, Resource, Role};

/// Whether the files show that the state holds no cloud object.
pub(crate) fn is_state_empty(facts: &Facts<'_>) -> bool {
    let shows_whole_state = match &facts.stack.state {
        Some(state) => !state.cut_off,
        // Pulumi's previews hide unchanged resources, but only a first one creates the stack itself.
        None => is_saved_plan(facts.stack) || created(facts).any(|new| new.kind == STACK_TYPE),
    };
    shows_whole_state && facts.inventory.entries().iter().all(|entry| entry.role != Role::Managed)
}

/// Whether the state is empty although every create, of several, found its object there.
pub(crate) fn is_state_lost(facts: &Facts<'_>) -> bool {
    let existing = facts.hazards.unowned.len();
    if existing <= 1 || !is_state_empty(facts) {
        return false;
    }
    created(facts).filter(|new| new.role == Role::Managed).count() <= existing
}

fn created<'a>(facts: &Facts<'a>) -> impl Iterator<Item = &'a Resource> {
    facts.changes(Action::Create).filter_map(|(_, change)| change.resource())
}
