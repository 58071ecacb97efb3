//! What a property's name says about the value under it.

use std::cell::RefCell;

use super::key_words::{
    CREDENTIAL_ENDINGS, CREDENTIAL_WORDS, DOCUMENT_ENDINGS, KEY_KINDS, LABEL_KEY_KINDS, LABEL_PREFIXES, LABELS,
    PROBABLE_WORDS, QUALIFIERS, SCOPE_ENDINGS,
};
use super::looks;
use super::recent::Recent;

/// A longer key is data, not a name.
const LONGEST_NAME: usize = 200;
const REMEMBERED_KEYS: usize = 1 << 13;

thread_local! {
    static KNOWN: RefCell<Recent<Box<str>, KeyClass>> = RefCell::new(Recent::new(REMEMBERED_KEYS));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyClass {
    /// A credential: `dbPassword`, `API_TOKEN`.
    Credential,
    /// A credential in some types and the name of one in others: `secret`.
    Ambiguous,
    /// Free text that often has credentials in it, among much that is ordinary: `userData`, `kubeconfig`.
    Document,
    /// A credential unless the value is a word or a name: `primaryKey`, `passwordForAdmin`.
    Probable,
    /// A credential only if the value looks random: `stripeKey`.
    Suspect,
    /// Names or describes something: `secretName`, `kmsKeyId`, `passwordLength`.
    Label,
    /// Part of every id in an account, and so never hidden elsewhere: `subscriptionId`, `region`.
    Scope,
    Plain,
}

impl KeyClass {
    pub(crate) fn of(key: &str) -> Self {
        // Saved plans use URNs as keys.
        if key.len() > LONGEST_NAME || key.starts_with("urn:") {
            return Self::Plain;
        }
        KNOWN.with_borrow_mut(|known| known.get(key, || Self::work_out(key)))
    }

    fn work_out(key: &str) -> Self {
        let mut words = words(key);
        let whole = Self::of_words(&words);
        if whole.is_secret() {
            return whole;
        }
        let is_variable = !key.bytes().any(|byte| byte.is_ascii_lowercase());
        if is_variable && whole.is_doubtful() && words.len() > 1 {
            return Self::Credential;
        }
        // The telling word need not be the last, so words are taken off the end in turn.
        let is_plain = whole == Self::Plain;
        let mut only_qualifiers_follow = true;
        while let Some(last) = words.pop() {
            // Environment variables put anything after the telling word: `DB_PASSWORD_REPLICA`.
            let is_qualifier = (is_variable && is_plain) || looks::is_digits(&last) || listed(QUALIFIERS, &last);
            only_qualifiers_follow &= is_qualifier;
            match Self::of_words(&words) {
                Self::Ambiguous | Self::Credential if only_qualifiers_follow => return Self::Credential,
                Self::Document if only_qualifiers_follow => return Self::Document,
                Self::Credential | Self::Probable if is_plain => return Self::Probable,
                Self::Suspect if is_plain && only_qualifiers_follow => return Self::Suspect,
                _ => {}
            }
        }
        // A header of one's own is how a proxy proves itself to an origin.
        let is_own_header = key.starts_with("x-") || key.starts_with("X-");
        if is_plain && is_own_header { Self::Suspect } else { whole }
    }

    /// Judges by the last word, and the one before it.
    fn of_words(words: &[String]) -> Self {
        let Some((last, earlier)) = words.split_last() else { return Self::Plain };
        let last = without_number(last);
        if last.is_empty() {
            return Self::Plain;
        }
        let before = earlier.last().map_or("", String::as_str);
        match (before, last) {
            ("", "secret" | "secrets") => return Self::Ambiguous,
            ("", "secure" | "auth") => return Self::Suspect,
            _ => {}
        }
        let joined = earlier.concat() + last;
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| joined.ends_with(ending));
        let is_key = matches!(last, "key" | "keys");
        let is_auth_header = matches!((before, last), ("auth" | "authorization", "header"));
        if ends_in(DOCUMENT_ENDINGS) {
            Self::Document
        } else if ends_in(CREDENTIAL_ENDINGS) || listed(CREDENTIAL_WORDS, last) || last == "secrets" {
            if listed(LABEL_PREFIXES, before) { Self::Label } else { Self::Credential }
        } else if (is_key && listed(KEY_KINDS, before)) || is_auth_header || listed(PROBABLE_WORDS, last) {
            Self::Probable
        } else if is_key && listed(LABEL_KEY_KINDS, before) {
            Self::Label
        } else if is_key || matches!(last, "tokens" | "auth" | "signature") {
            Self::Suspect
        } else if ends_in(SCOPE_ENDINGS) {
            Self::Scope
        } else if listed(LABELS, last) {
            Self::Label
        } else {
            Self::Plain
        }
    }

    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::Credential | Self::Ambiguous | Self::Document)
    }

    #[inline(always)]
    pub(super) fn may_hide(self) -> bool {
        !matches!(self, Self::Label | Self::Scope | Self::Plain)
    }

    /// Whether the value is shown even inside a block that is marked as a whole.
    pub(super) fn is_public(self) -> bool {
        matches!(self, Self::Label | Self::Scope)
    }

    /// Whether it depends on the value.
    pub(super) fn is_doubtful(self) -> bool {
        matches!(self, Self::Probable | Self::Suspect)
    }

    /// The class of a member of this map: all below a secret key is secret, but for names such as `secret.secretName`.
    pub(crate) fn member(self, key: &str) -> Self {
        if self == Self::Document {
            return self;
        }
        match Self::of(key) {
            Self::Plain | Self::Probable | Self::Suspect if self.is_secret() => self,
            own => own,
        }
    }

    /// Whether `text` is hidden where it stands under a key of this class.
    pub(crate) fn hides(self, text: &str) -> bool {
        let could_be_secret = match self {
            Self::Credential | Self::Ambiguous | Self::Document => !text.is_empty(),
            // A public key begins with `ssh-`.
            Self::Probable => looks::is_unlike_prose(text) && !text.starts_with("ssh-"),
            Self::Suspect => looks::is_random(text),
            Self::Label | Self::Scope | Self::Plain => false,
        };
        could_be_secret && !looks::is_reference(text)
    }
}

/// Whether the list has the word, in any case.
pub(super) fn listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// `password2` is a `password`.
fn without_number(word: &str) -> &str {
    if word == "pkcs12" { word } else { word.trim_end_matches(|letter: char| letter.is_ascii_digit()) }
}

/// In lower case, divided at separators and where the case changes: `DBPassword` is `db` and `password`.
fn words(key: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in key.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty()) {
        let bytes = part.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let follows_capital = bytes[at - 1].is_ascii_uppercase();
            let precedes_small_letter = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase() && (!follows_capital || precedes_small_letter) {
                words.push(part[start..at].to_ascii_lowercase());
                start = at;
            }
        }
        words.push(part[start..].to_ascii_lowercase());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_credentials_in_any_spelling() {
        let keys = "password administratorLoginPassword PGPASSWORD DB_PASS db-pwd app:dbPassword clientSecret \
            secret_string secretValue password2 password_wo AWS_SECRET_ACCESS_KEY primaryConnectionString x-api-key \
            privateKeyPem private_key_pem_pkcs8 STRIPE_KEY STRIPE_SK DB_PASSWORD_REPLICA authToken \
            user_data_base64 kubeConfigRaw .dockerconfigjson SharedAccessKey APIKey SECRET_KEY_BASE";
        for key in keys.split(' ') {
            assert!(KeyClass::of(key).is_secret(), "{key}");
        }
    }

    #[test]
    fn leaves_names_and_settings() {
        let keys = "secretName secretId keyName kmsKeyId hashKey passwordLength tokenUrl secretArn bypass key \
            publicKeyPem httpTokens imagePullSecrets existingSecret DB_PASSWORD_FILE SECRET_NAME passwordPolicy \
            secretKeyRef partition_key provider_config_key creationToken userDataReplaceOnChange KMS_KEY compass";
        for key in keys.split(' ') {
            assert!(!KeyClass::of(key).is_secret(), "{key}");
        }
    }

    #[test]
    fn a_doubtful_key_goes_by_its_value() {
        for key in ["primaryKey", "client-key-data", "tls.key", "passwordForAdmin", "secret_key_base", "authHeader"] {
            assert!(KeyClass::of(key).hides("Zq7fakePw9") && !KeyClass::of(key).hides("customerId"), "{key}");
        }
    }

    #[test]
    fn a_name_below_a_secret_key_is_shown() {
        let secret = KeyClass::of("secret");
        assert!(secret.member("anything").hides("x"));
        assert!(!secret.member("secretName").hides("tls"));
        assert!(!secret.hides("projects/shop/secrets/db"));
    }
}
