//! Puts the real names into support's reply. It needs no diagnosis, since the reply may come days later.

use web_sys::{File, HtmlInputElement, HtmlTextAreaElement};
use whyreplace::report::messages::{Reply, Request};
use whyreplace::report::view::Translation;
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::dom;
use super::share::exact_text;
use super::state::{Dispatcher, PageAction, on_click};
use super::worker::Worker;

const ABOUT: &str = "A reply to a hand-over bundle has stand-ins in place of your names. Give it here with the list \
    that you saved with that bundle. Both stay in this tab.";
/// A text box would freeze the page on more. The command line takes larger files.
const MAX_FILE_BYTES: f64 = 8e6;

#[derive(Properties, PartialEq)]
pub(super) struct TranslatePanelProps {
    pub(super) worker: ByIdentity<Worker>,
    pub(super) dispatcher: Dispatcher,
}

#[component]
pub(super) fn TranslatePanel(TranslatePanelProps { worker, dispatcher }: &TranslatePanelProps) -> Html {
    let (reply, list) = (use_state(AttrValue::default), use_state(AttrValue::default));
    let result = use_state(|| None::<Result<Translation, String>>);
    use_effect_with((), |()| dom::reveal("translate"));
    use_effect_with(((*reply).clone(), (*list).clone(), worker.clone()), {
        let result = result.setter();
        move |(reply, list, worker)| {
            result.set(None);
            let is_wanted = std::rc::Rc::new(std::cell::Cell::new(true));
            if !reply.trim().is_empty() && !list.trim().is_empty() {
                let is_wanted = is_wanted.clone();
                let request = Request::Translate { reply: reply.to_string(), list: list.to_string() };
                worker.ask(&request, move |answer| match answer {
                    Reply::Translated(translation) if is_wanted.get() => result.set(Some(Ok(translation))),
                    Reply::NotTranslated(reason) if is_wanted.get() => result.set(Some(Err(reason))),
                    _ => {}
                });
            }
            move || is_wanted.set(false)
        }
    });
    let close = on_click(dispatcher, PageAction::ShowTranslator(false));
    html! {
        <section id="translate" class="panel sharing snippet" aria-labelledby="translate-title" tabindex="-1">
            <div class="panel-head">
                <h2 id="translate-title">{ "Translate a reply" }</h2>
                <div class="actions">
                    if let Some(Ok(_)) = &*result {
                        <button type="button" class="button primary" data-copy="">{ "Copy with real names" }</button>
                    }
                    <button type="button" class="button" onclick={close}>{ "Close" }</button>
                </div>
            </div>
            <p>{ ABOUT }</p>
            <div class="text-boxes">
                <TextBox label="The reply" file_label="Or choose the reply’s file" text={reply} />
                <TextBox label="Your list of names" file_label="Or choose the list’s file" text={list} />
            </div>
            { result.as_ref().map(outcome) }
        </section>
    }
}

fn outcome(result: &Result<Translation, String>) -> Html {
    match result {
        Ok(Translation { text, remarks }) => html! {
            <>
                for remark in remarks {
                    <p class="notice" role="status">{ remark }</p>
                }
                { exact_text(text) }
            </>
        },
        Err(reason) => html! { <p class="notice" role="alert">{ reason }</p> },
    }
}

#[derive(Properties, PartialEq)]
struct TextBoxProps {
    label: &'static str,
    file_label: &'static str,
    text: UseStateHandle<AttrValue>,
}

#[component]
fn TextBox(TextBoxProps { label, file_label, text }: &TextBoxProps) -> Html {
    let is_refused = use_state(|| false);
    let oninput = {
        let text = text.setter();
        move |event: InputEvent| text.set(event.target_unchecked_into::<HtmlTextAreaElement>().value().into())
    };
    let onchange = {
        let (text, is_refused) = (text.setter(), is_refused.setter());
        move |event: Event| {
            let files = event.target_unchecked_into::<HtmlInputElement>().files();
            let Some(file) = files.and_then(|files| files.get(0)) else { return };
            let (text, is_refused) = (text.clone(), is_refused.clone());
            yew::platform::spawn_local(async move {
                let content = read(&file).await;
                is_refused.set(content.is_none());
                text.set(content.unwrap_or_default().into());
            });
        }
    };
    html! {
        <div>
            <label>
                <strong>{ *label }</strong>
                // A spelling checker may send the text to its maker.
                <textarea rows="6" spellcheck="false" autocomplete="off" value={(**text).clone()} {oninput} />
            </label>
            <label class="hint">{ *file_label }{ " " }<input type="file" {onchange} /></label>
            if *is_refused {
                <p class="notice" role="alert">{ "That file is unreadable or too large. Use the command line." }</p>
            }
        </div>
    }
}

async fn read(file: &File) -> Option<String> {
    if file.size() > MAX_FILE_BYTES {
        return None;
    }
    file.text().await.ok()?.as_string()
}
