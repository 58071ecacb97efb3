//! Moves a file, or a folder that it is in, to another moment or unit.

use itertools::Itertools;
use whyreplace::report::view::{UnitRow, View};
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::controls::{Select, SelectOption};
use super::given::{Destination, GivenFiles};
use super::state::PageAction;
use super::text::visible;

/// In place of a folder.
const ONLY_THIS_FILE: &str = "";
/// In place of a unit.
const WHERE_IT_FITS: &str = "";

#[derive(Properties, PartialEq)]
pub(super) struct FileMoverProps {
    pub(super) given: ByIdentity<GivenFiles>,
    /// The file's place among those given.
    pub(super) index: usize,
    pub(super) view: ByIdentity<View>,
    pub(super) is_before: bool,
    /// The place of the unit that it is in.
    pub(super) unit: Option<usize>,
    pub(super) on_done: Callback<PageAction>,
}

#[component]
pub(super) fn FileMover(FileMoverProps { given, index, view, is_before, unit, on_done }: &FileMoverProps) -> Html {
    let folder = use_state(|| ONLY_THIS_FILE.to_owned());
    let target = use_state(|| None::<String>);
    let Some(file) = given.files.get(*index) else { return Html::default() };

    let ids: Vec<u32> = if *folder == ONLY_THIS_FILE {
        vec![file.id]
    } else {
        // A folder that was dropped twice is of two moments.
        let dropped_with_it = given.files.iter().filter(|other| other.placement.drop == file.placement.drop);
        dropped_with_it.filter(|other| other.name.starts_with(&*folder)).map(|other| other.id).collect()
    };
    let button = |label: &'static str, action: PageAction| {
        let onclick = on_done.reform(move |_| action.clone());
        html! { <button type="button" class="button" {onclick}>{ label }</button> }
    };
    let move_to = |label, destination| button(label, PageAction::Move(ids.clone(), destination));

    let units = other_units(view, *unit);
    let mut targets: Vec<_> =
        units.iter().map(|row| SelectOption::new(row.place.to_string(), visible(&row.name))).collect();
    if file.placement.unit.is_some() {
        targets.push(SelectOption::new(WHERE_IT_FITS, "Wherever it fits"));
    }
    let chosen = (*target).clone().or_else(|| Some(units.first()?.place.to_string())).unwrap_or_default();
    let key = units.iter().find(|row| row.place.to_string() == chosen).map(|row| row.key);

    let (scopes, set_folder, set_target) = (scopes(&file.name), folder.setter(), target.setter());
    html! {
        <div class="actions" role="group" aria-label={format!("Where {} belongs", visible(&file.name))}>
            if scopes.len() > 1 {
                <Select
                    label="What to move"
                    options={scopes}
                    chosen={(*folder).clone()}
                    on_choice={move |folder| set_folder.set(folder)}
                />
            }
            if *is_before {
                { move_to("Move back from “before”", Destination::Now) }
            } else {
                { move_to("Move to “before”", Destination::Before) }
            }
            if !targets.is_empty() {
                <span>{ "or to" }</span>
                <Select label="Unit" options={targets} {chosen} on_choice={move |place| set_target.set(Some(place))} />
                { move_to("Move to this unit", Destination::Unit(key)) }
            }
            if *folder != ONLY_THIS_FILE {
                { button("Remove the folder", PageAction::Remove(ids.clone())) }
            }
        </div>
    }
}

/// By name.
fn other_units(view: &View, own: Option<usize>) -> Vec<&UnitRow> {
    let rows = view.overview.iter().flat_map(|overview| overview.rows());
    rows.filter(|row| !row.is_unread && Some(row.place) != own).sorted_by_key(|row| &row.name).collect()
}

/// The file alone, then each folder around it.
fn scopes(path: &str) -> Vec<SelectOption> {
    let mut scopes = vec![SelectOption::new(ONLY_THIS_FILE, "This file")];
    for (slash, _) in path.rmatch_indices('/') {
        let folder = &path[..=slash];
        scopes.push(SelectOption::new(folder.to_owned(), format!("All of {}", visible(folder))));
    }
    scopes
}
