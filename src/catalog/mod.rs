//! Answers questions about providers from data files.
