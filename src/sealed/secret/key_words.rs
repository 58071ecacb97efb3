//! The words by which [`KeyClass`](super::KeyClass) judges a property's name.

/// These hold a credential however the name is cased or divided.
#[rustfmt::skip]
pub(super) const CREDENTIAL_ENDINGS: &[&str] = &[
    "password", "passwords", "passwd", "passphrase", "passcode", "secret", "token", "credential", "credentials",
    "apikey", "apikeys", "accesskey", "accesskeys", "secretkey", "privatekey", "accountkey", "sharedkey", "masterkey",
    "authkey", "licensekey", "connectionstring", "connectionstrings", "connstr", "connstring", "ciphertext",
    "encryptedkey", "dockerconfigjson", "dockercfg", "privkey", "securevalue", "securestring", "bcrypthash",
    "webhookurl", "sasurl", "sasuri", "keymaterial", "requirepass", "masterauth",
];

pub(super) const CREDENTIAL_WORDS: &[&str] =
    &["pass", "pwd", "pw", "psk", "pat", "sas", "dsn", "salt", "creds", "pfx", "pkcs12", "bearer", "jwt"];

pub(super) const PROBABLE_WORDS: &[&str] = &["authorization", "cookie", "otp", "totp", "pin", "sk", "verify"];

/// What makes a `key` a credential in most types.
#[rustfmt::skip]
pub(super) const KEY_KINDS: &[&str] = &[
    "primary", "secondary", "admin", "client", "encryption", "signing", "subscription", "app", "application", "storage",
    "instrumentation", "session", "service", "tls", "routing", "integration", "write", "deploy", "hmac", "jwt",
    "readonly", "query", "function", "ssl", "ssh",
];

/// What makes a `key` a name.
#[rustfmt::skip]
pub(super) const LABEL_KEY_KINDS: &[&str] = &[
    "hash", "range", "partition", "sort", "public", "pub", "kms", "crypto", "s3", "object", "tag", "label", "config",
    "deposed", "resource", "index", "cache", "row", "foreign", "topology", "idempotency", "project", "host",
];

/// What makes a `secret`, `token` or `password` a name or a setting.
#[rustfmt::skip]
pub(super) const LABEL_PREFIXES: &[&str] = &[
    "existing", "pull", "next", "page", "continuation", "idempotency", "creation", "change", "lock", "sync", "require",
    "allow", "use", "has", "enable", "disable", "generate", "manage", "get", "skip", "is", "hide",
];

#[rustfmt::skip]
pub(super) const DOCUMENT_ENDINGS: &[&str] = &[
    "userdata", "customdata", "kubeconfig", "kubeconfigs", "kubeadminconfig", "startupscript", "cloudinit",
    "protectedsettings",
];

/// Words after the telling one that only say how it is written, or which of several it is.
#[rustfmt::skip]
pub(super) const QUALIFIERS: &[&str] = &[
    "value", "values", "string", "data", "b64", "base64", "encoded", "pem", "openssh", "pkcs8", "wo", "plain",
    "plaintext", "text", "raw", "hash", "json", "content", "contents", "binary", "primary", "secondary", "old", "new",
    "current", "previous", "prod", "production", "staging", "dev", "test",
];

#[rustfmt::skip]
pub(super) const LABELS: &[&str] = &[
    "name", "names", "id", "ids", "arn", "arns", "urn", "ref", "refs", "reference", "references", "type", "types",
    "kind", "length", "size", "count", "version", "versions", "url", "uri", "endpoint", "path", "file", "dir",
    "description", "source", "address", "mode", "policy", "enabled", "required", "algorithm", "format", "prefix",
    "suffix", "namespace", "sku", "tier", "class", "engine", "status", "state", "protocol", "port", "ttl", "expiry",
    "expiration", "validity", "days", "seconds", "method", "provider", "parent", "store", "manager", "header", "issuer",
    "audience", "scope", "scopes", "from", "stages", "identifier", "host", "hostname", "domain", "fqdn", "user",
    "username", "login", "bucket", "image", "op", "action", "actions", "steps",
];

#[rustfmt::skip]
pub(super) const SCOPE_ENDINGS: &[&str] = &[
    "subscriptionid", "tenantid", "accountid", "region", "location", "zone", "project", "projectid",
    "resourcegroupname",
];
