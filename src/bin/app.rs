//! The page's wasm. It draws what the worker finds, and holds none of the core.

#[path = "../ui/mod.rs"]
mod ui;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn start(host: wasm_bindgen::JsValue) {
    ui::start(host.into());
}

fn main() {}
