//! A value that the engine marked as secret.

use super::FileText;

/// The answer to "are these two values equal?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    Same,
    Different,
    CannotTell,
}

/// An opaque handle: all that can be done with it is to compare it.
#[derive(Clone, Debug)]
pub(crate) struct Secret(Form);

#[derive(Clone, Debug)]
enum Form {
    Masked,
    Encrypted(FileText),
    Clear(FileText),
}

impl Secret {
    /// The file has only a mask, such as `[secret]`.
    pub(crate) fn masked() -> Self {
        Self(Form::Masked)
    }

    pub(crate) fn encrypted(ciphertext: FileText) -> Self {
        Self(Form::Encrypted(ciphertext))
    }

    /// `spelling` must be the same text for equal values, such as compact JSON with sorted keys.
    pub(crate) fn clear(spelling: FileText) -> Self {
        Self(Form::Clear(spelling))
    }

    pub(crate) fn compare(&self, other: &Self) -> Likeness {
        match (&self.0, &other.0) {
            (Form::Clear(a), Form::Clear(b)) | (Form::Encrypted(a), Form::Encrypted(b)) if a == b => Likeness::Same,
            (Form::Clear(_), Form::Clear(_)) => Likeness::Different,
            // Each encryption has its own nonce, so unequal ciphertexts prove nothing.
            _ => Likeness::CannotTell,
        }
    }
}
