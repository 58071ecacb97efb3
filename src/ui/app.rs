//! The root component: it holds the state and the worker, and keeps them in step.

use whyreplace::report::messages::{Reply, Request};
use whyreplace::report::view::plain;
use yew::prelude::*;

use super::diagnosis::Diagnosis;
use super::fold::PrintProvider;
use super::host::Host;
use super::state::{Action, Dispatcher, Phase, State};
use super::worker::Worker;
use super::{Shared, dom, files, listeners, rule};

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub(super) host: Shared<Host>,
}

#[component]
pub(super) fn App(Props { host }: &Props) -> Html {
    let state = use_reducer(State::default);
    let dispatcher = state.dispatcher();
    let worker = Shared(use_memo(state.worker, |_| Worker::new(host.start_worker(), dispatcher.clone())));

    use_effect_with((), {
        let (host, dispatcher) = (host.clone(), dispatcher.clone());
        move |()| {
            let listeners = listeners::start(host, dispatcher);
            move || drop(listeners)
        }
    });
    use_effect_with((state.round, state.options), {
        let (state, worker) = (state.clone(), worker.clone());
        move |_| ask_for_view(&state, &worker, state.dispatcher())
    });
    use_effect_with((state.round, std::mem::discriminant(&state.phase), state.rule.clone()), {
        let state = state.clone();
        move |_| direct_attention(&state)
    });

    let diagnosis = match &state.phase {
        Phase::Done(view) if view.diagnosed => {
            html! { <Diagnosis view={view.clone()} {worker} dispatcher={dispatcher.clone()} /> }
        }
        _ => Html::default(),
    };
    html! {
        <PrintProvider>
            { state.rule.as_deref().map(|id| rule::linked(id, &dispatcher)).unwrap_or_default() }
            { files::panel(&state, &dispatcher) }
            { diagnosis }
        </PrintProvider>
    }
}

fn ask_for_view(state: &State, worker: &Worker, dispatcher: Dispatcher) {
    let options = state.options;
    let (request, files) = match state.phase {
        Phase::Working(_) => {
            let (files, drops) = state.files.iter().map(|dropped| (dropped.file.clone(), dropped.drop)).unzip();
            (Request::Diagnose { drops, options }, files)
        }
        Phase::Done(_) => (Request::View(options), Vec::new()),
        Phase::Empty | Phase::Cancelled | Phase::Crashed => return,
    };
    let round = state.round;
    let show = move |reply, _| {
        if let Reply::View(view) = reply {
            dispatcher.dispatch(Action::Show { round, view });
        }
    };
    worker.exchange(&request, &files, Box::new(show));
}

/// Says what has just happened, and moves the focus off whatever has just gone.
fn direct_attention(state: &State) {
    let (news, place) = match &state.phase {
        _ if state.rule.is_some() => (String::new(), "rule"),
        Phase::Empty if state.round == 0 => return,
        Phase::Empty => ("Cleared".into(), "picker"),
        Phase::Working(_) => ("Reading the files".into(), "files"),
        Phase::Done(view) => (plain(&view.verdict), "files"),
        Phase::Cancelled | Phase::Crashed => (String::new(), "files"),
    };
    dom::announce(&news);
    dom::focus(place);
}
