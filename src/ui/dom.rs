//! The few things that the page does to the browser outside Yew.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element, HtmlAnchorElement, HtmlElement, Url};

const COPIED_MS: u32 = 1_500;
/// Long enough for the browser to have started the download.
const DOWNLOAD_MS: u32 = 30_000;

#[wasm_bindgen]
extern "C" {
    /// Throws where there is no clipboard, as on a page served over plain HTTP.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_clipboard(text: &str) -> Result<Promise, JsValue>;

    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;
}

pub(super) fn by_id(id: &str) -> Option<Element> {
    document().get_element_by_id(id)
}

/// Has a screen reader say it.
pub(super) fn announce(text: &str) {
    if let Some(status) = by_id("status") {
        status.set_text_content(Some(text));
    }
}

/// Moves the focus and the view there, unless the reader is busy in a page around ours.
pub(super) fn focus(id: &str) {
    if let Some(element) = by_id(id).filter(|_| document().has_focus().unwrap_or(false)) {
        let _ = element.unchecked_ref::<HtmlElement>().focus();
    }
}

pub(super) fn click(id: &str) {
    if let Some(element) = by_id(id) {
        element.unchecked_ref::<HtmlElement>().click();
    }
}

/// The policy blocks `style` attributes, but not this.
pub(super) fn set_style(element: &HtmlElement, name: &str, value: &str) {
    let _ = element.style().set_property(name, value);
}

/// Copies the text, and shows on the button whether that worked.
pub(super) fn copy(button: Element, text: String) {
    let show = move |copied: bool| {
        announce(if copied { "Copied" } else { "The browser blocked copying. Select the text and copy it." });
        let _ = button.set_attribute("data-copied", if copied { "Copied" } else { "Blocked" });
        Timeout::new(COPIED_MS, move || drop(button.remove_attribute("data-copied"))).forget();
    };
    if copy_by_command(&text) {
        return show(true);
    }
    yew::platform::spawn_local(async move {
        show(match write_clipboard(&text) {
            Ok(written) => written.await.is_ok(),
            Err(_) => false,
        });
    });
}

/// The older way, which also works in a frame that was given no clipboard permission.
fn copy_by_command(text: &str) -> bool {
    let text = text.to_owned();
    let _listener = super::listeners::listen(&document(), "copy", move |event| {
        if let Some(data) = event.unchecked_ref::<web_sys::ClipboardEvent>().clipboard_data() {
            let _ = data.set_data("text/plain", &text);
            event.prevent_default();
        }
    });
    exec_command("copy")
}

/// Saves a string or a blob as a download.
pub(super) fn save(name: &str, content: &JsValue) {
    let start = || -> Result<(), JsValue> {
        let url = Url::create_object_url_with_blob(&Blob::new_with_blob_sequence(&Array::of1(content))?)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_download(name);
        link.set_href(&url);
        link.click();
        Timeout::new(DOWNLOAD_MS, move || drop(Url::revoke_object_url(&url))).forget();
        Ok(())
    };
    announce(if start().is_ok() { "Saving the file" } else { "The browser could not save the file." });
}
