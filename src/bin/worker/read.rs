//! Reads the browser's files into wasm memory, within the size limits.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{File, FileReaderSync};
use whyreplace::{Content, InputFile, MAX_FILE_BYTES, MAX_TOTAL_BYTES};

/// Reading in slices keeps a file from being held twice.
const SLICE_BYTES: usize = 4 << 20;

/// Counts the bytes read so far.
#[derive(Default)]
pub(crate) struct Allowance(u64);

impl Allowance {
    /// Reads a file of this size only if the limits leave room for it.
    pub(crate) fn read(&mut self, size: u64, read: impl FnOnce() -> Content) -> Content {
        if size > MAX_FILE_BYTES {
            Content::TooLarge
        } else if self.0 + size > MAX_TOTAL_BYTES {
            Content::OverTotal
        } else {
            self.0 += size;
            read()
        }
    }
}

/// `drops` has the number of each file's drop. `progress` is told the percentage read.
pub(crate) fn dropped(files: &[File], drops: &[u32], progress: &dyn Fn(u8)) -> Vec<InputFile> {
    let total = files.iter().map(|file| file.size()).sum::<f64>().max(1.0);
    let mut allowance = Allowance::default();
    let mut done = 0.0;
    let mut read = Vec::new();
    for (file, drop) in files.iter().zip(drops) {
        let content = allowance.read(file.size() as u64, || {
            content_of(file, &|bytes| progress(((done + bytes as f64) * 100.0 / total) as u8))
        });
        done += file.size();
        read.push(InputFile { name: file.name(), content, drop: *drop });
    }
    progress(100);
    read
}

fn content_of(file: &File, progress: &dyn Fn(usize)) -> Content {
    let size = file.size() as usize;
    let mut bytes = Vec::new();
    if bytes.try_reserve_exact(size).is_err() {
        return Content::Unreadable("this tab does not have enough memory for it");
    }
    match fill(&mut bytes, file, size, progress) {
        Ok(()) => Content::Bytes(bytes),
        Err(_) => Content::Unreadable("it is a folder, or it was changed or moved after it was dropped"),
    }
}

fn fill(bytes: &mut Vec<u8>, file: &File, size: usize, progress: &dyn Fn(usize)) -> Result<(), JsValue> {
    let reader = FileReaderSync::new()?;
    // At least once: on some systems a folder has size 0, and only a read tells it from an empty file.
    for start in (0..size.max(1)).step_by(SLICE_BYTES) {
        let slice = file.slice_with_f64_and_f64(start as f64, (start + SLICE_BYTES) as f64)?;
        let slice = Uint8Array::new(&reader.read_as_array_buffer(&slice)?.into());
        let filled = bytes.len();
        bytes.resize(filled + slice.length() as usize, 0);
        slice.copy_to(&mut bytes[filled..]);
        progress(bytes.len());
    }
    Ok(())
}
