//! The core as wasm: it answers the page from a Web Worker, and serves the JS module's `diagnose`.

mod read;

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, File};
use whyreplace::report::Options;
use whyreplace::report::messages::{Reply, Request};
use whyreplace::{InputFile, Session};

thread_local! {
    /// The latest diagnosis.
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
pub fn answer(request: JsValue, files: Vec<File>) -> Result<(), JsValue> {
    let request = from_value(request)?;
    let session = match (&request, SESSION.take()) {
        (Request::Diagnose { drops, .. }, earlier) => {
            // First, so that the earlier files' memory is free for the new ones.
            let baseline = earlier.map(Session::into_baseline);
            let progress = |percent| drop(post(&Reply::Progress(percent), None));
            whyreplace::diagnose(read::dropped(&files, drops, &progress), baseline)
        }
        (_, session) => session.ok_or(JsValue::NULL)?,
    };
    let (reply, attachment) = reply_to(request, &session)?;
    SESSION.set(Some(session));
    post(&reply, attachment)
}

fn reply_to(request: Request, session: &Session) -> Result<(Reply, Option<Blob>), JsValue> {
    let reply = match request {
        Request::Diagnose { options, .. } | Request::View(options) => Reply::View(Box::new(session.view(options))),
        Request::Markdown(options) => Reply::Markdown(session.markdown(options)),
        Request::Changes(query) => Reply::Changes(session.changes(&query)),
        Request::ChangeDiff(index) => Reply::ChangeDiff(session.change_diff(index)),
        Request::HandOver { keep_names } => Reply::HandOver(session.hand_over(keep_names)),
        Request::Repair(chosen) => match session.repair(&chosen) {
            Ok(repaired) => {
                let parts = Array::of1(&Uint8Array::from(repaired.into_bytes().as_slice()));
                return Ok((Reply::Repaired, Some(Blob::new_with_u8_array_sequence(&parts)?)));
            }
            Err(reason) => Reply::NotRepaired(reason),
        },
    };
    Ok((reply, None))
}

fn post(reply: &Reply, attachment: Option<Blob>) -> Result<(), JsValue> {
    let message = Array::of2(&to_js(reply)?, &attachment.into());
    js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().post_message(&message)
}

#[wasm_bindgen]
pub fn diagnose(names: Vec<String>, contents: Vec<Uint8Array>, options: JsValue) -> Result<JsValue, JsValue> {
    let options: Options = from_value(options)?;
    let mut allowance = read::Allowance::default();
    let files = names.into_iter().zip(contents).map(|(name, bytes)| {
        let content = allowance.read(bytes.length().into(), || whyreplace::Content::Bytes(bytes.to_vec()));
        InputFile { name, content, drop: 0 }
    });
    to_js(&whyreplace::diagnose(files.collect(), None).report(options))
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

fn main() {}
