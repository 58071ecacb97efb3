//! The core of whyreplace.

mod catalog;
