//! Turns a diagnosis into the report and the view.

mod snippet;
mod wording;
