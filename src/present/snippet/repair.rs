//! The step that repairs an export and imports it.

use itertools::Itertools;

use super::Dialect;
use super::shell::CommandLine;
use crate::report::rich::{Style, push};
use crate::report::view;
use crate::sealed::{StateEdit, list, say};

const ALL_AT_ONCE: &str = ". Add the edits of any other fix that you follow, since each import undoes the last";

pub(super) fn render(edits: &[StateEdit], dialect: Dialect<'_>) -> view::SpelledStep {
    let text = say!(
        "Repair the export: {}. Choose these edits on the page and save it, or run `whyreplace repair` on the same \
         files with ",
        list(edits.iter().map(StateEdit::describe))
    );
    let import = CommandLine::new("pulumi stack import --file repaired.json");
    let mut step = dialect.step(&text, Some(import.snippet(dialect.shell)));
    let positions = dialect.export.repairable.and_then(|repairable| repairable.settled_offers_for(edits));
    step.repair = Some(positions.clone().map_or(view::RepairStep::Choose, view::RepairStep::Save));
    let (choice, how_to_choose) = match positions {
        _ if edits.iter().all(StateEdit::is_required) => (String::new(), ""),
        Some(positions) => {
            let numbers = positions.iter().map(|position| position + 1).join(",");
            let has_more = dialect.export.repairable.is_some_and(|repairable| repairable.has_other_fix(&positions));
            (format!("--edits {numbers} "), if has_more { ALL_AT_ONCE } else { "" })
        }
        None => (String::new(), ": it lists the edits, and `--edits` takes their numbers"),
    };
    push(&mut step.text, Style::Code, &format!("{choice}--out repaired.json"));
    let then = say!("{}. Then, if nothing has changed the stack since the export, import it:", how_to_choose);
    step.text.extend(dialect.wording.rich(&then));
    step
}
