//! What became of the findings of an earlier moment.

use whyreplace::diagnosis::Fate;
use whyreplace::report::view::ComparedCards;
use yew::prelude::*;

use super::controls::Badge;
use super::fold::FoldedList;
use super::text::{number, rich};

const SHOWN_HEADLINES: usize = 4;
const ABOUT_CLEARED: &str = "The earlier files showed these, and the later ones do not.";
const ABOUT_UNCHECKED: &str = "The later files cannot show whether these are gone. Only a whole preview or plan of \
    the same unit can.";

#[derive(Properties, PartialEq)]
pub(super) struct ComparisonPanelProps {
    pub(super) comparison: Vec<ComparedCards>,
}

#[component]
pub(super) fn ComparisonPanel(ComparisonPanelProps { comparison }: &ComparisonPanelProps) -> Html {
    html! {
        <section class="panel comparison">
            <div class="panel-head">
                <h2>{ "Did it work?" }</h2>
                <p class="tally">{ for comparison.iter().map(count_badge) }</p>
            </div>
            for cards in comparison.iter().filter(|cards| cards.headlines.total() > 0) {
                { fate_group(cards) }
            }
        </section>
    }
}

fn tone(fate: Fate) -> &'static str {
    match fate {
        Fate::Remaining | Fate::New => "error",
        Fate::Unchecked => "warning",
        Fate::Cleared => "good",
    }
}

fn count_badge(ComparedCards { fate, headlines }: &ComparedCards) -> Html {
    let tone = if headlines.total() == 0 { "neutral" } else { tone(*fate) };
    html! { <Badge {tone} label={format!("{} {}", number(headlines.total()), fate.label())} /> }
}

fn fate_group(ComparedCards { fate, headlines }: &ComparedCards) -> Html {
    let items: Vec<Html> = headlines.items.iter().map(|headline| html! { <li>{ rich(headline) }</li> }).collect();
    html! {
        <div class="fate" data-tone={tone(*fate)} data-fate={fate.label()}>
            <h3 class="eyebrow">{ fate.label() }</h3>
            <div>
                <FoldedList class="bullets" {items} shown={SHOWN_HEADLINES} left_out={headlines.more} />
                if *fate == Fate::Unchecked {
                    <p class="hint">{ ABOUT_UNCHECKED }</p>
                } else if *fate == Fate::Cleared {
                    <p class="hint">{ ABOUT_CLEARED }</p>
                }
            </div>
        </div>
    }
}
