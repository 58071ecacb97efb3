//! The files that the page was given, and where the user has put each.

use std::collections::HashMap;

use wasm_bindgen::JsValue;
use web_sys::File;
use whyreplace::diagnosis::{Placement, UnitKey};

#[derive(Clone, PartialEq)]
pub(super) struct GivenFile {
    /// It outlasts the file's place in the list.
    pub(super) id: u32,
    /// With its folders, when it came in one.
    pub(super) name: String,
    /// The file on the disk until the worker has read it, and then our copy. Or the name of what keeps it unread.
    pub(super) content: JsValue,
    pub(super) placement: Placement,
}

/// Files that are given together.
#[derive(Clone, Default)]
pub(super) struct Listing {
    pub(super) files: Vec<ListedFile>,
    /// How many entries of their folders were left out.
    pub(super) skipped: usize,
}

#[derive(Clone)]
pub(super) struct ListedFile {
    pub(super) name: String,
    pub(super) content: JsValue,
    /// It was inside a folder.
    pub(super) found: bool,
}

impl From<Vec<File>> for Listing {
    fn from(files: Vec<File>) -> Self {
        let files = files.into_iter().map(|file| ListedFile { name: file.name(), content: file.into(), found: false });
        Self { files: files.collect(), skipped: 0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    Before,
    Now,
    /// `None` leaves it to the core.
    Unit(Option<UnitKey>),
}

#[derive(Clone, Default)]
pub(super) struct GivenFiles {
    pub(super) files: Vec<GivenFile>,
    pub(super) skipped: usize,
    last_id: u32,
}

impl GivenFiles {
    pub(super) fn add(&mut self, listing: Listing, drop: u32) {
        self.skipped += listing.skipped;
        for ListedFile { name, content, found } in listing.files {
            self.last_id += 1;
            let placement = Placement { drop, found, ..Placement::default() };
            self.files.push(GivenFile { id: self.last_id, name, content, placement });
        }
    }

    pub(super) fn clear(&mut self) {
        self.files.clear();
        self.skipped = 0;
    }

    /// `ids` are in rising order, as they are in the list.
    pub(super) fn remove(&mut self, ids: &[u32]) {
        let stays = |file: &GivenFile| ids.binary_search(&file.id).is_err();
        let old_places = self.files.iter().enumerate().filter(|(_, file)| stays(file)).map(|(place, _)| place);
        let new_places: HashMap<usize, usize> = old_places.zip(0..).collect();
        self.files.retain(stays);
        // A unit's key counts places, and lapses with the file that it names.
        for GivenFile { placement, .. } in &mut self.files {
            placement.unit = placement.unit.and_then(|key| Some(UnitKey { file: *new_places.get(&key.file)?, ..key }));
        }
        if !self.files.iter().any(|file| file.placement.found) {
            self.skipped = 0;
        }
    }

    /// `ids` are in rising order. A file that comes back from "before" joins `latest_drop`, or it would go again.
    pub(super) fn move_to(&mut self, ids: &[u32], destination: Destination, latest_drop: u32) {
        for GivenFile { placement, .. } in self.files.iter_mut().filter(|file| ids.binary_search(&file.id).is_ok()) {
            match destination {
                Destination::Before => placement.before = true,
                Destination::Now => (placement.before, placement.drop) = (false, latest_drop),
                Destination::Unit(unit) => placement.unit = unit,
            }
        }
    }

    /// Takes each copy in place of the file of that id, which the browser cannot read once it changes on the disk.
    pub(super) fn keep(&mut self, copies: Vec<(u32, JsValue)>) {
        for (id, copy) in copies {
            if let Ok(place) = self.files.binary_search_by_key(&id, |file| file.id) {
                self.files[place].content = copy;
            }
        }
    }
}
