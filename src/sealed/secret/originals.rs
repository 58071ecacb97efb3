//! Recognises a copy of an object or list that the scan has just read. Each resource has its tags three times or more.

use std::collections::VecDeque;

use super::key_role::JsonKey;
use super::recent::starts_with;

/// Enough to span the inputs and outputs of most resources.
const REMEMBERED: usize = 8;
/// A shorter container is as quickly read as recognised.
const SHORTEST: usize = 64;

/// Each with its key, the latest first.
#[derive(Default)]
pub(super) struct Originals<'a>(VecDeque<(JsonKey<'a>, &'a str)>);

impl<'a> Originals<'a> {
    /// Only for a container that would give the same secrets and names wherever it stood.
    pub(super) fn add(&mut self, key: JsonKey<'a>, json: &'a str) {
        if key.is_plain() && json.len() >= SHORTEST {
            self.0.truncate(REMEMBERED - 1);
            self.0.push_front((key, json));
        }
    }

    /// The length of the container that `text` begins with, if it was read under a key that means the same.
    #[inline(always)]
    pub(super) fn length_of_copy(&self, key: JsonKey<'a>, text: &[u8]) -> Option<usize> {
        if !key.is_plain() {
            return None;
        }
        for (its_key, json) in &self.0 {
            if its_key.class == key.class && its_key.naming == key.naming && starts_with(text, json.as_bytes()) {
                return Some(json.len());
            }
        }
        None
    }
}
