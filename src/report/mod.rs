//! What leaves the core: the promised report, and the private view that the page and the CLI draw.

mod markdown;
pub mod messages;
mod options;
pub mod outline;
pub mod view;
pub mod wire;

pub use markdown::markdown;
pub use options::{Language, Options, Shell};
