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
pub(crate) struct Secret(SecretForm);

#[derive(Clone, Debug)]
enum SecretForm {
    Masked,
    Encrypted(FileText),
    Clear(FileText),
}

impl Secret {
    /// The file has only a mask, such as `[secret]`.
    pub(crate) fn masked() -> Self {
        Self(SecretForm::Masked)
    }

    pub(crate) fn encrypted(ciphertext: FileText) -> Self {
        Self(SecretForm::Encrypted(ciphertext))
    }

    /// `spelling` must be the same text for equal values, such as compact JSON with sorted keys.
    pub(crate) fn clear(spelling: FileText) -> Self {
        Self(SecretForm::Clear(spelling))
    }

    pub(crate) fn compare(&self, other: &Self) -> Likeness {
        match (&self.0, &other.0) {
            (SecretForm::Clear(a), SecretForm::Clear(b)) | (SecretForm::Encrypted(a), SecretForm::Encrypted(b))
                if a == b =>
            {
                Likeness::Same
            }
            (SecretForm::Clear(_), SecretForm::Clear(_)) => Likeness::Different,
            // Each encryption has its own nonce, so unequal ciphertexts prove nothing.
            _ => Likeness::CannotTell,
        }
    }
}
