//! All units, worst first, with alike ones as one row and quiet ones as a count.

use itertools::Itertools;
use web_sys::HtmlInputElement;
use whyreplace::report::view::{Overview, UnitGroup, UnitRow, View};
use whyreplace::report::wire::Outcome;
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::fold::{Fold, FoldStart, FoldedList};
use super::text::{and_more, counted, rich, visible};
use super::verdict::outcome_badge;

const SHOWN_GROUPS: usize = 8;
const SHOWN_ALIKE: usize = 6;
/// With more units than this, they can be searched.
const MAX_UNITS_WITHOUT_SEARCH: usize = 12;
const SHOWN_MATCHES: usize = 30;

#[derive(Properties, PartialEq)]
pub(super) struct UnitListProps {
    pub(super) view: ByIdentity<View>,
    /// Told the unit's place.
    pub(super) on_choice: Callback<usize>,
}

#[component]
pub(super) fn UnitList(UnitListProps { view, on_choice }: &UnitListProps) -> Html {
    let search = use_state(String::new);
    let Some(overview) = &view.overview else { return Html::default() };
    let rows = Rows { shown: view.unit, on_choice };
    let count = overview.rows().count();
    let set_search = search.setter();
    let oninput = move |event: InputEvent| set_search.set(event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <section id="units" class="panel overview" aria-label="Units" tabindex="-1">
            <div class="panel-head">
                <h2>{ counted(count, "unit", "units") }{ " " }<span class="hint">{ "worst first" }</span></h2>
                if count > MAX_UNITS_WITHOUT_SEARCH {
                    <input
                        type="search"
                        aria-label="Find a unit"
                        placeholder="Find a unit"
                        autocomplete="off"
                        spellcheck="false"
                        {oninput}
                    />
                }
            </div>
            <div>{ if search.trim().is_empty() { rows.all(overview) } else { rows.matching(overview, &search) } }</div>
        </section>
    }
}

struct Rows<'a> {
    /// The place of the unit that is shown below.
    shown: usize,
    on_choice: &'a Callback<usize>,
}

impl Rows<'_> {
    fn all(&self, overview: &Overview) -> Html {
        let groups = overview.groups.iter().map(|group| self.group(group)).collect_vec();
        html! {
            <>
                <FoldedList class="unit-rows" items={groups} shown={SHOWN_GROUPS} left_out=0 />
                if !overview.quiet.is_empty() {
                    <Fold class="quiet-units" start={FoldStart::Aside} summary={quiet_summary(&overview.quiet)}>
                        <ul class="unit-names">{ for overview.quiet.iter().map(|unit| self.item(unit)) }</ul>
                    </Fold>
                }
            </>
        }
    }

    fn matching(&self, overview: &Overview, search: &str) -> Html {
        let search = search.to_lowercase();
        let is_match = |unit: &&UnitRow| search.split_whitespace().all(|word| unit.name.to_lowercase().contains(word));
        let matches = overview.rows().filter(is_match).collect_vec();
        html! {
            <>
                <ul class="unit-rows">
                    for unit in matches.iter().take(SHOWN_MATCHES) {
                        <li>{ outcome_badge(unit.outcome) }<div>{ self.name(unit) }</div></li>
                    }
                </ul>
                { and_more(matches.len().saturating_sub(SHOWN_MATCHES)) }
                <p class="hint" role="status">{ if matches.is_empty() { "No unit has that name." } else { "" } }</p>
            </>
        }
    }

    fn group(&self, UnitGroup { lead, verdict, alike }: &UnitGroup) -> Html {
        let others = alike.iter().map(|unit| self.item(unit)).collect_vec();
        let likewise = format!("Likewise in {}:", counted(alike.len(), "other", "others"));
        html! {
            <li>
                { outcome_badge(lead.outcome) }
                <div>
                    <p>{ self.name(lead) }{ " " }<span>{ rich(verdict) }</span></p>
                    if !others.is_empty() {
                        <div class="alike">
                            <span class="hint">{ likewise }</span>
                            <FoldedList class="unit-names" items={others} shown={SHOWN_ALIKE} left_out=0 />
                        </div>
                    }
                </div>
            </li>
        }
    }

    fn item(&self, unit: &UnitRow) -> Html {
        html! { <li>{ self.name(unit) }</li> }
    }

    fn name(&self, unit: &UnitRow) -> Html {
        if unit.is_unread {
            return html! { <strong class="unit-name">{ visible(&unit.name) }</strong> };
        }
        let place = unit.place;
        let current = if place == self.shown { Some("true") } else { None };
        let onclick = self.on_choice.reform(move |_| place);
        html! {
            <button type="button" class="unit-name" aria-current={current} {onclick}>{ visible(&unit.name) }</button>
        }
    }
}

fn quiet_summary(quiet: &[UnitRow]) -> String {
    let has_changes = quiet.iter().any(|unit| unit.outcome == Outcome::InPlace);
    let what = if has_changes { "nothing replaced or deleted" } else { "no changes" };
    format!("{}, with {what}", counted(quiet.len(), "quiet unit", "quiet units"))
}
