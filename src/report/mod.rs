//! What leaves the core: the promised report, and the private view that the page and the CLI draw.

mod options;
pub mod view;
pub mod wire;

pub use options::{Language, Options, Shell};
