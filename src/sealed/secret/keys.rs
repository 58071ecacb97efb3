//! What a property's name says about the value under it.

use std::cell::RefCell;

use super::looks;
use super::recent::Recent;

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

/// These hold a credential however the name is cased or divided.
const CREDENTIAL_ENDINGS: &str = "password passwords passwd passphrase passcode secret token credential credentials \
    apikey apikeys accesskey accesskeys secretkey privatekey accountkey sharedkey masterkey authkey licensekey \
    connectionstring connectionstrings connstr connstring ciphertext encryptedkey dockerconfigjson dockercfg \
    privkey securevalue securestring bcrypthash webhookurl sasurl sasuri keymaterial requirepass masterauth";
const CREDENTIAL_WORDS: &str = "pass pwd pw psk pat sas dsn salt creds pfx pkcs12 bearer jwt";
const PROBABLE_WORDS: &str = "authorization cookie otp totp pin sk verify";
/// What makes a `key` a credential in most types.
const KEY_KINDS: &str = "primary secondary admin client encryption signing subscription app application storage \
    instrumentation session service tls routing integration write deploy hmac jwt readonly query function ssl ssh";
/// What makes a `key` a name.
const LABEL_KEY_KINDS: &str = "hash range partition sort public pub kms crypto s3 object tag label config deposed \
    resource index cache row foreign topology idempotency project host";
/// What makes a `secret`, `token` or `password` a name or a setting.
const LABEL_PREFIXES: &str = "existing pull next page continuation idempotency creation change lock sync require \
    allow use has enable disable generate manage get skip is hide";
const DOCUMENT_ENDINGS: &str = "userdata customdata kubeconfig kubeconfigs kubeadminconfig startupscript cloudinit \
    protectedsettings";
/// Words after the telling one that only say how it is written, or which of several it is.
const QUALIFIERS: &str = "value values string data b64 base64 encoded pem openssh pkcs8 wo plain plaintext text raw \
    hash json content contents binary primary secondary old new current previous prod production staging dev test";
const LABELS: &str = "name names id ids arn arns urn ref refs reference references type types kind length size count \
    version versions url uri endpoint path file dir description source address mode policy enabled required \
    algorithm format prefix suffix namespace sku tier class engine status state protocol port ttl expiry expiration \
    validity days seconds method provider parent store manager header issuer audience scope scopes from stages \
    identifier host hostname domain fqdn user username login bucket image op action actions steps";
const SCOPE_ENDINGS: &str =
    "subscriptionid tenantid accountid region location zone project projectid resourcegroupname";

/// Where a type that is named for a secret has it.
const CONTENTS: [&str; 8] =
    ["value", "result", "data", "datajson", "stringdata", "binarydata", "content", "plaintextvalue"];

/// Whether the name of a resource type, such as `random_password` or `vault:kv/secretV2:SecretV2`, is a secret's.
pub(super) fn is_secret_type(kind: &str) -> bool {
    let name = kind.rsplit(':').next().unwrap_or(kind).trim_end_matches(|letter: char| letter.is_ascii_digit());
    let name = ["_v", "V", "_version", "Version"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    name.ends_with("sensitive_file") || KeyClass::of(name).is_secret()
}

/// Whether this top-level property is the secret that its resource type is named for.
pub(crate) fn is_secret_content(kind: &str, property: &str) -> bool {
    is_content(property) && is_secret_type(kind)
}

pub(super) fn is_content(property: &str) -> bool {
    let letters = || property.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    CONTENTS.iter().any(|content| content.len() <= property.len() && content.bytes().eq(letters()))
}

impl KeyClass {
    pub(crate) fn of(key: &str) -> Self {
        // Saved plans use URNs as keys.
        if key.len() > 200 || key.starts_with("urn:") {
            return Self::Plain;
        }
        thread_local!(static KNOWN: RefCell<Recent<Box<str>, KeyClass>> = RefCell::new(Recent::new(1 << 13)));
        KNOWN.with_borrow_mut(|known| known.get(key, || Self::work_out(key)))
    }

    fn work_out(key: &str) -> Self {
        let mut words = words(key);
        let whole = Self::of_words(&words);
        if whole.is_secret() {
            return whole;
        }
        // A header of one's own is how a proxy proves itself to an origin.
        let is_own_header = whole == Self::Plain && key.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("x-"));
        let is_variable = !key.bytes().any(|byte| byte.is_ascii_lowercase());
        if is_variable && whole.is_doubtful() && words.len() > 1 {
            return Self::Credential;
        }
        let mut is_qualified = true;
        while let Some(last) = words.pop() {
            // Environment variables put anything after the telling word: `DB_PASSWORD_REPLICA`.
            is_qualified &= (is_variable && whole == Self::Plain) || is_number(&last) || listed(QUALIFIERS, &last);
            match Self::of_words(&words) {
                Self::Ambiguous | Self::Credential if is_qualified => return Self::Credential,
                Self::Document if is_qualified => return Self::Document,
                _ if whole != Self::Plain => {}
                Self::Credential | Self::Probable => return Self::Probable,
                Self::Suspect if is_qualified => return Self::Suspect,
                _ => {}
            }
        }
        if is_own_header { Self::Suspect } else { whole }
    }

    fn of_words(words: &[String]) -> Self {
        let (before, last) = match words {
            [] => return Self::Plain,
            [last] => ("", last.as_str()),
            [.., before, last] => (before.as_str(), last.as_str()),
        };
        let last = last.trim_end_matches(|c: char| c.is_ascii_digit() && last != "pkcs12");
        let joined = words[..words.len() - 1].concat() + last;
        let ends_in = |endings: &str| entries(endings).any(|ending| joined.as_bytes().ends_with(ending));
        match last {
            "" => Self::Plain,
            "secret" | "secrets" if before.is_empty() => Self::Ambiguous,
            "secure" | "auth" if before.is_empty() => Self::Suspect,
            _ if ends_in(DOCUMENT_ENDINGS) => Self::Document,
            _ if ends_in(CREDENTIAL_ENDINGS) || listed(CREDENTIAL_WORDS, last) || last == "secrets" => {
                if listed(LABEL_PREFIXES, before) { Self::Label } else { Self::Credential }
            }
            "key" | "keys" if listed(KEY_KINDS, before) => Self::Probable,
            "header" if before == "auth" || before == "authorization" => Self::Probable,
            _ if listed(PROBABLE_WORDS, last) => Self::Probable,
            "key" | "keys" if listed(LABEL_KEY_KINDS, before) => Self::Label,
            "key" | "keys" | "tokens" | "auth" | "signature" => Self::Suspect,
            _ if ends_in(SCOPE_ENDINGS) => Self::Scope,
            _ if listed(LABELS, last) => Self::Label,
            _ => Self::Plain,
        }
    }

    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::Credential | Self::Ambiguous | Self::Document)
    }

    #[inline(always)]
    pub(super) fn may_hide(self) -> bool {
        !matches!(self, Self::Label | Self::Scope | Self::Plain)
    }

    /// Whether it depends on the value.
    pub(super) fn is_doubtful(self) -> bool {
        matches!(self, Self::Probable | Self::Suspect)
    }

    /// The class of a member of this map: all below a secret key is secret, but for names such as `secret.secretName`.
    pub(crate) fn member(self, key: &str) -> Self {
        match Self::of(key) {
            _ if self == Self::Document => self,
            Self::Plain | Self::Probable | Self::Suspect if self.is_secret() => self,
            own => own,
        }
    }

    /// Whether `text` is hidden where it stands under a key of this class.
    pub(crate) fn hides(self, text: &str) -> bool {
        match self {
            Self::Suspect => looks::is_random(text) && !looks::is_reference(text),
            Self::Probable => looks::is_unlike_prose(text) && !looks::is_reference(text) && !text.starts_with("ssh-"),
            _ => self.is_secret() && !text.is_empty() && !looks::is_reference(text),
        }
    }
}

pub(super) fn listed(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let mut start = 0;
    // A plain loop, since this runs for many strings of a file and the page is built for size.
    for end in 0..list.len() + 1 {
        if end == list.len() || list[end] == b' ' {
            if end - start == word.len() && list[start..end].eq_ignore_ascii_case(word) {
                return true;
            }
            start = end + 1;
        }
    }
    false
}

fn entries(list: &str) -> impl Iterator<Item = &[u8]> {
    list.as_bytes().split(|&byte| byte == b' ')
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// In lower case, divided at separators and where the case changes: `DBPassword` is `db` and `password`.
fn words(key: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty()) {
        let bytes = part.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let opens_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase() && (!bytes[at - 1].is_ascii_uppercase() || opens_word) {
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
