//! The page's wasm. It draws what the worker finds, and holds none of the core.

#[path = "../ui/mod.rs"]
mod ui;

use wasm_bindgen::prelude::wasm_bindgen;
use whyreplace::{MAX_FILES, skip};

#[wasm_bindgen]
pub fn start(host: wasm_bindgen::JsValue) {
    ui::start(host.into());
}

// These three are for `web/folders.js`, so that the page walks a folder by the same rules as the command line.

#[wasm_bindgen]
pub fn is_skipped_file(name: &str) -> bool {
    skip::is_skipped_file(name)
}

#[wasm_bindgen]
pub fn is_skipped_folder(name: &str) -> bool {
    skip::is_skipped_folder(name)
}

#[wasm_bindgen]
pub fn max_files() -> usize {
    MAX_FILES
}

fn main() {}
