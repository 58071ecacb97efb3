//! What the page's script, `web/page.js`, gives the app.

use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::{File, Worker};

#[wasm_bindgen]
extern "C" {
    pub(crate) type Host;

    /// The page as it was built.
    #[wasm_bindgen(method, getter, js_name = offlineCopy)]
    pub(super) fn offline_copy(this: &Host) -> js_sys::JsString;

    #[wasm_bindgen(method, js_name = startWorker)]
    pub(super) fn start_worker(this: &Host) -> Worker;

    /// Those dropped before the app was listening.
    #[wasm_bindgen(method, js_name = takeHeldFiles)]
    pub(super) fn take_held_files(this: &Host) -> Vec<File>;

    /// None for an unknown id.
    #[wasm_bindgen(method, js_name = exampleFiles)]
    pub(super) fn example_files(this: &Host, id: &str) -> Vec<File>;
}
