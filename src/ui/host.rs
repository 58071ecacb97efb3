//! What the page's script, `web/page.js`, gives the app.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::{File, Worker};

use super::given::{ListedFile, Listing};

#[wasm_bindgen]
extern "C" {
    pub(crate) type Host;

    /// The page as it was built.
    #[wasm_bindgen(method, getter, js_name = offlineCopy)]
    pub(super) fn offline_copy(this: &Host) -> js_sys::JsString;

    #[wasm_bindgen(method, js_name = startWorker)]
    pub(super) fn start_worker(this: &Host) -> Worker;

    /// The listener gets a promise for each drop and each chosen folder, first for those that came before it.
    #[wasm_bindgen(method, js_name = onDrop)]
    pub(super) fn on_drop(this: &Host, listener: &JsValue);

    /// None for an unknown id.
    #[wasm_bindgen(method, js_name = exampleFiles)]
    pub(super) fn example_files(this: &Host, id: &str) -> Vec<File>;

    /// These two are as `web/folders.js` makes them.
    type HostListing;
    type HostFile;

    #[wasm_bindgen(method, getter)]
    fn files(this: &HostListing) -> Vec<HostFile>;

    #[wasm_bindgen(method, getter)]
    fn skipped(this: &HostListing) -> usize;

    #[wasm_bindgen(method, getter)]
    fn name(this: &HostFile) -> String;

    #[wasm_bindgen(method, getter)]
    fn content(this: &HostFile) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn found(this: &HostFile) -> bool;
}

/// What a promise of [`Host::on_drop`] holds.
pub(super) async fn listing(promise: Promise) -> Result<Listing, JsValue> {
    let listing: HostListing = promise.await?.unchecked_into();
    let listed = |file: HostFile| ListedFile { name: file.name(), content: file.content(), found: file.found() };
    Ok(Listing { files: listing.files().into_iter().map(listed).collect(), skipped: listing.skipped() })
}
