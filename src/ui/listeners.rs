//! Listens to the whole window, which includes the first screen that `index.html` draws without Yew.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{body, window};
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{
    ClipboardEvent, DataTransfer, DragEvent, Element, Event, EventTarget, File, FileList, HtmlInputElement,
    UrlSearchParams,
};
use whyreplace::report::Language;

use super::host::Host;
use super::state::{Action, Dispatcher};
use super::{Shared, dom};

pub(super) fn listen(target: &EventTarget, name: &'static str, on: impl FnMut(&Event) + 'static) -> EventListener {
    EventListener::new_with_options(target, name, EventListenerOptions::enable_prevent_default(), on)
}

struct Page {
    host: Shared<Host>,
    dispatcher: Dispatcher,
    /// How many nested elements a drag has entered and not yet left.
    drag_depth: Cell<i32>,
    pastes: Cell<u32>,
}

type Handler = fn(&Page, &Event);

/// Listens for as long as the result is kept, after acting on all that came before.
pub(super) fn start(host: Shared<Host>, dispatcher: Dispatcher) -> Vec<EventListener> {
    let page = Rc::new(Page { host, dispatcher, drag_depth: Cell::new(0), pastes: Cell::new(0) });
    page.follow_address();
    page.dispatcher.dispatch(Action::Add(page.host.take_held_files()));
    page.take_chosen_files();

    let handlers: [(&str, Handler); 8] = [
        ("dragenter", |page, event| page.on_drag(event, 1)),
        ("dragover", |page, event| page.on_drag(event, 0)),
        ("dragleave", |page, event| page.on_drag(event, -1)),
        ("drop", Page::on_drop),
        ("paste", Page::on_paste),
        ("change", |page, _| page.take_chosen_files()),
        ("click", Page::on_click),
        ("hashchange", |page, _| page.follow_address()),
    ];
    let attach = |(name, handler): (&'static str, Handler)| {
        let page = page.clone();
        listen(&window(), name, move |event| handler(&page, event))
    };
    handlers.into_iter().map(attach).collect()
}

impl Page {
    fn on_drag(&self, event: &Event, step: i32) {
        let data = event.unchecked_ref::<DragEvent>().data_transfer();
        if data.is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            self.set_drag_depth(self.drag_depth.get() + step);
        }
    }

    fn set_drag_depth(&self, depth: i32) {
        self.drag_depth.set(depth.max(0));
        let _ = body().toggle_attribute_with_force("data-dragging", depth > 0);
    }

    fn on_drop(&self, event: &Event) {
        self.set_drag_depth(0);
        let files = listed(event.unchecked_ref::<DragEvent>().data_transfer().and_then(|data| data.files()));
        if !files.is_empty() {
            event.prevent_default();
            self.dispatcher.dispatch(Action::Add(files));
        }
    }

    fn on_paste(&self, event: &Event) {
        let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else { return };
        if closest(event, "input[type=search]").is_none() {
            event.prevent_default();
            let mut files = listed(data.files());
            if files.is_empty() {
                files.extend(self.pasted_text(&data));
            }
            self.dispatcher.dispatch(Action::Add(files));
        }
    }

    fn pasted_text(&self, data: &DataTransfer) -> Option<File> {
        let text = data.get_data("text/plain").ok().filter(|text| !text.trim().is_empty())?;
        self.pastes.set(self.pastes.get() + 1);
        File::new_with_str_sequence(&Array::of1(&text.into()), &format!("pasted text {}", self.pastes.get())).ok()
    }

    fn take_chosen_files(&self) {
        let Some(picker) = dom::by_id("picker").map(JsCast::unchecked_into::<HtmlInputElement>) else { return };
        let files = listed(picker.files());
        if !files.is_empty() {
            // Emptied, so that choosing the same file again is a change.
            picker.set_value("");
            self.dispatcher.dispatch(Action::Add(files));
        }
    }

    fn on_click(&self, event: &Event) {
        if let Some(button) = closest(event, "[data-copy]") {
            let given = button.get_attribute("data-copy").filter(|text| !text.is_empty());
            let beside = || button.closest(".snippet").ok()??.query_selector("pre").ok()??.text_content();
            if let Some(text) = given.or_else(beside) {
                dom::copy(button, text);
            }
        } else if let Some(link) = closest(event, "a[href^='#']") {
            // Followed here, so that the address never changes.
            event.prevent_default();
            self.follow(&link.get_attribute("href").unwrap_or_default());
        } else if closest(event, "#save-offline").is_some() {
            dom::save("whyreplace.html", &self.host.offline_copy());
        }
    }

    fn follow_address(&self) {
        self.follow(&window().location().hash().unwrap_or_default());
    }

    fn follow(&self, fragment: &str) {
        let Ok(settings) = UrlSearchParams::new_with_str(fragment.trim_start_matches('#')) else { return };
        if let Some(language) = settings.get("language").and_then(|name| Language::from_name(&name)) {
            self.dispatcher.dispatch(Action::Language(language));
        }
        if let Some(id) = settings.get("example") {
            self.dispatcher.dispatch(Action::OpenExample(self.host.example_files(&id)));
        }
        self.dispatcher.dispatch(Action::Rule(settings.get("rule")));
    }
}

fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

fn listed(files: Option<FileList>) -> Vec<File> {
    files.map_or_else(Vec::new, |files| (0..files.length()).filter_map(|index| files.get(index)).collect())
}
