//! The core as wasm: it answers the page from a Web Worker, and serves the JS module's `diagnose`.

mod intake;

use std::cell::RefCell;

use bytes::Bytes;
use intake::Intake;
use js_sys::{Array, JSON, Uint8Array};
use serde::Serialize;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope};
use whyreplace::report::Options;
use whyreplace::report::messages::{Reply, Request};
use whyreplace::report::stand_ins::Salt;
use whyreplace::{Content, InputFile, Session};

thread_local! {
    /// The files of the next diagnosis.
    static INTAKE: RefCell<Intake> = RefCell::default();
    /// The latest diagnosis.
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
    /// The bytes of its files as they were given, until the script has copied them. `None` for one that was not read.
    static ORIGINALS: RefCell<Vec<Option<Bytes>>> = const { RefCell::new(Vec::new()) };
    /// One for the worker's life, so that a list still fits when the same bundle is made again.
    static SALT: Salt = random_salt();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &Uint8Array);
}

fn random_salt() -> Salt {
    let mut salt = Salt::default();
    let bytes = Uint8Array::from(&salt[..]);
    fill_randomly(&bytes);
    bytes.copy_to(&mut salt);
    salt
}

#[wasm_bindgen]
pub fn open_file(name: String, size: f64) -> bool {
    INTAKE.with_borrow_mut(|intake| intake.open(name, size as u64))
}

#[wasm_bindgen]
pub fn append(piece: &Uint8Array) {
    INTAKE.with_borrow_mut(|intake| intake.append(piece));
}

#[wasm_bindgen]
pub fn fail_file(obstacle: &str) {
    INTAKE.with_borrow_mut(|intake| intake.fail(obstacle));
}

#[wasm_bindgen]
pub fn close_session() {
    SESSION.set(None);
}

/// Diagnoses the files taken in, and keeps nothing.
#[wasm_bindgen]
pub fn rehearse(with_page: bool) -> Result<(), JsValue> {
    let session = whyreplace::diagnose(INTAKE.take().into_files(&[]));
    let reply = Reply::Rehearsal(Box::new(session.view(Options::default())));
    if with_page { post(&reply, None) } else { to_json(&reply).map(drop) }
}

/// Posts the reply to the page.
#[wasm_bindgen]
pub fn answer(request: JsValue) -> Result<(), JsValue> {
    let request = from_value(request)?;
    let session = match &request {
        Request::Diagnose { placements, skipped, intent, .. } => {
            let files = INTAKE.take().into_files(placements);
            ORIGINALS.set(files.iter().map(original).collect());
            let mut session = whyreplace::diagnose_as(files, intent);
            session.add_skipped(*skipped);
            session
        }
        Request::Translate { reply, list } => return post(&translated(reply, list), None),
        _ => SESSION.take().ok_or(JsValue::NULL)?,
    };
    let (reply, attachment) = reply_to(request, &session)?;
    SESSION.set(Some(session));
    post(&reply, attachment)
}

fn original(file: &InputFile) -> Option<Bytes> {
    if let Content::Bytes(bytes) = &file.content { Some(bytes.clone()) } else { None }
}

/// The bytes of the file at this place in the latest diagnosis.
#[wasm_bindgen]
pub fn copy_of(place: usize) -> Option<Uint8Array> {
    ORIGINALS.with_borrow(|originals| originals.get(place)?.as_deref().map(Uint8Array::from))
}

#[wasm_bindgen]
pub fn forget_originals() {
    ORIGINALS.take();
}

fn translated(reply: &str, list: &str) -> Reply {
    whyreplace::translate(reply, list).map_or_else(Reply::NotTranslated, Reply::Translated)
}

fn post(reply: &Reply, attachment: Option<Blob>) -> Result<(), JsValue> {
    let message = Array::of2(&to_json(reply)?.into(), &attachment.into());
    js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().post_message(&message)
}

/// The reply, and the file that goes with it.
fn reply_to(request: Request, session: &Session) -> Result<(Reply, Option<Blob>), JsValue> {
    let reply = match request {
        Request::Diagnose { options, .. } | Request::View(options) => Reply::View(Box::new(session.view(options))),
        Request::Markdown(options) => Reply::Markdown(session.markdown(options)),
        Request::Report(options) => {
            let report = JSON::parse(&to_json(&session.report(options))?)?;
            let json = JSON::stringify_with_replacer_and_space(&report, &JsValue::NULL, &2.into())?;
            return Ok((Reply::Report, Some(Blob::new_with_str_sequence(&Array::of1(&json))?)));
        }
        Request::Changes(query) => Reply::Changes(session.changes(&query)),
        Request::Reveal(ticket) => Reply::Revealed(session.reveal(ticket)),
        Request::ChangeDetail { unit, index } => Reply::ChangeDetail(session.change_detail(unit, index).map(Box::new)),
        Request::HandOver(options) => Reply::HandOver(SALT.with(|salt| session.hand_over(options, salt))),
        Request::MoveFile(options) => Reply::MoveFile(session.move_file(options).unwrap_or_default()),
        Request::Translate { reply, list } => translated(&reply, &list),
        Request::Repair { unit, chosen } => match session.repair(unit, &chosen) {
            Ok(repaired) => {
                let parts = Array::of1(&Uint8Array::from(repaired.into_bytes().as_slice()));
                return Ok((Reply::Repaired, Some(Blob::new_with_u8_array_sequence(&parts)?)));
            }
            Err(reason) => Reply::NotRepaired(reason),
        },
    };
    Ok((reply, None))
}

/// The report on the files taken in.
#[wasm_bindgen]
pub fn diagnose(placements: JsValue, intent: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    let files = INTAKE.take().into_files(&from_value::<Vec<_>>(placements)?);
    let session = whyreplace::diagnose_as(files, &from_value(intent)?);
    session.check_pairs().map_err(|reason| js_sys::RangeError::new(&format!("whyreplace: {reason}")))?;
    JSON::parse(&to_json(&session.report(from_value(options)?))?)
}

/// One text crosses into JavaScript many times faster than an object that is built field by field.
fn to_json(value: &impl Serialize) -> Result<String, JsValue> {
    serde_json::to_string(value).map_err(|_| JsValue::NULL)
}

fn main() {}
