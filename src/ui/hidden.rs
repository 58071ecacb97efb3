//! Text that is hidden only as a precaution. The worker holds it until a click asks for it.

use whyreplace::diagnosis::{OnScreen, Ticket};
use whyreplace::report::messages::{Reply, Request};
use whyreplace::report::view::View;
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::text::visible;
use super::worker::Worker;

/// Who can answer for a ticket. A ticket means something else in the next diagnosis.
#[derive(Clone, PartialEq)]
pub(super) struct TicketOffice {
    pub(super) worker: ByIdentity<Worker>,
    pub(super) view: ByIdentity<View>,
}

struct RevealedText {
    view: ByIdentity<View>,
    ticket: Ticket,
    text: OnScreen,
}

#[derive(Properties, PartialEq)]
pub(super) struct HiddenTextProps {
    pub(super) ticket: Ticket,
    pub(super) label: AttrValue,
}

#[component]
pub(super) fn HiddenText(HiddenTextProps { ticket, label }: &HiddenTextProps) -> Html {
    let revealed = use_state(|| None::<RevealedText>);
    let office = use_context::<TicketOffice>();
    let Some(TicketOffice { worker, view }) = office else { return html! { { label } } };
    let ticket = *ticket;
    let current = revealed.as_ref().filter(|revealed| revealed.view == view && revealed.ticket == ticket);
    // The style sheet draws it from an attribute, so that it is neither selected nor printed.
    let drawn = current.map(|revealed| visible(revealed.text.for_drawing()));
    let is_shown = drawn.is_some();
    let onclick = move |_| {
        let (revealed, view) = (revealed.setter(), view.clone());
        if is_shown {
            return revealed.set(None);
        }
        worker.ask(&Request::Reveal(ticket), move |reply| {
            if let Reply::Revealed(Some(text)) = reply {
                revealed.set(Some(RevealedText { view, ticket, text }));
            }
        });
    };
    html! {
        <button
            type="button"
            class="hidden-text"
            title="It looks generated, so it may be a secret. Click to show or hide it, on this screen only."
            aria-pressed={is_shown.to_string()}
            data-shown={drawn}
            {onclick}
        >
            <span>{ label }</span>
        </button>
    }
}
