//! Facts that only Pulumi has: URNs, parents, provider references and resource options.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Bag, FileText, Path, Resource, Value};

/// The package of the engine's own types. Its provider is built in, and has no version.
pub(crate) const ENGINE_PACKAGE: &str = "pulumi";
pub(crate) const STACK_TYPE: &str = "pulumi:pulumi:Stack";
pub(crate) const PROVIDER_TYPE_PREFIX: &str = "pulumi:providers:";
/// Stands for any value, or provider id, that is not known during a preview.
pub(crate) const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

#[derive(Clone, Debug, Default)]
pub(crate) struct PulumiFacts {
    pub(crate) parent: Option<FileText>,
    pub(crate) protect: bool,
    pub(crate) retain_on_delete: bool,
    /// Deleted by a delete-first replace and not yet recreated. Never set for what a preview only plans.
    pub(crate) pending_replacement: bool,
    pub(crate) source_position: Option<FileText>,
    /// Options that few resources have; see [`PulumiFacts::rare`].
    pub(crate) rare: Option<Box<RareOptions>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RareOptions {
    pub(crate) deleted_with: Option<FileText>,
    pub(crate) replace_with: Vec<FileText>,
    pub(crate) import_id: Option<FileText>,
    /// URNs. A preview has the one that matched; a saved plan has all that were declared.
    pub(crate) aliases: Vec<FileText>,
    pub(crate) ignore_changes: Vec<Path>,
    pub(crate) replace_on_changes: Vec<Path>,
    pub(crate) replacement_trigger: Bag,
    /// Only a saved plan shows this option.
    pub(crate) delete_before_replace: Option<bool>,
}

impl PulumiFacts {
    pub(crate) fn rare(&self) -> Option<&RareOptions> {
        self.rare.as_deref()
    }
}

/// `project:///src/db.ts#12,5` as `src/db.ts:12`, unless it points into a library.
pub(crate) fn own_source(position: &str) -> Option<String> {
    let (path, line_and_column) = own_position(position)?;
    let (line, _column) = line_and_column.split_once(',').unwrap_or((line_and_column, ""));
    Some(format!("{}:{line}", path.replace("%20", " ")))
}

/// The path and what follows it, unless it points into a library.
pub(crate) fn own_position(position: &str) -> Option<(&str, &str)> {
    const LIBRARY_FOLDERS: [&str; 6] =
        ["..", "node_modules", "site-packages", "dist-packages", "vendor", "pulumi-yaml"];
    let (path, line_and_column) = position.strip_prefix("project:///")?.rsplit_once('#')?;
    // Go's module cache spells a folder `name@version`.
    let in_library = path.split('/').any(|folder| LIBRARY_FOLDERS.contains(&folder))
        || path.as_bytes().array_windows().any(|pair| pair == b"@v");
    if in_library { None } else { Some((path, line_and_column)) }
}

#[derive(Debug, Default)]
pub(crate) struct PulumiState {
    /// `manifest.version` as written, which `magic` is the SHA-256 of.
    pub(crate) manifest_version: FileText,
    pub(crate) magic: FileText,
    /// `manifest.time`.
    pub(crate) written_at: Option<FileText>,
    pub(crate) features: Vec<FileText>,
    pub(crate) pending: Vec<PendingOperation>,
    /// The message of `metadata.integrity_error`.
    pub(crate) integrity_error: Option<FileText>,
    /// The `uuid` of each snippet.
    pub(crate) snippet_ids: Vec<FileText>,
    /// The whole document, for the members that the model leaves out.
    pub(crate) json: FileText,
}

#[derive(Debug)]
pub(crate) struct PendingOperation {
    /// `creating`, `updating`, `deleting`, `reading` or `importing`.
    pub(crate) operation: FileText,
    pub(crate) resource: Resource,
}

/// `urn:pulumi:<stack>::<project>::<ancestor types$type>::<name>`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Urn<'a> {
    pub(crate) stack: &'a str,
    pub(crate) project: &'a str,
    /// The ancestors' types joined by `$`; empty at the top level.
    pub(crate) ancestors: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) name: &'a str,
}

impl<'a> Urn<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (stack, rest) = split_at_colons(text.strip_prefix("urn:pulumi:")?)?;
        let (project, rest) = split_at_colons(rest)?;
        let (chain, name) = split_at_colons(rest)?;
        let last_joint = memchr::memrchr(b'$', chain.as_bytes());
        let (ancestors, kind) = last_joint.map_or(("", chain), |at| (&chain[..at], &chain[at + 1..]));
        Some(Self { stack, project, ancestors, kind, name })
    }

    pub(crate) fn spell(&self) -> String {
        let joint = if self.ancestors.is_empty() { "" } else { "$" };
        ["urn:pulumi:", self.stack, "::", self.project, "::", self.ancestors, joint, self.kind, "::", self.name]
            .concat()
    }

    pub(crate) fn is_named_after_stack(&self) -> bool {
        self.name.split(['-', '_', '.', '/', ' ']).any(|word| word == self.stack)
    }

    /// Whether an alias that leaves the engine to build a URN under this parent misses: it cuts at the last `::`.
    pub(crate) fn misleads_aliases(&self) -> bool {
        self.name.contains("::") || self.name.starts_with(':')
    }

    /// The engine goes by the name alone, so a user's `default-west` counts too.
    pub(crate) fn is_default_provider(&self) -> bool {
        self.kind.starts_with(PROVIDER_TYPE_PREFIX) && self.name.starts_with("default")
    }
}

/// Several times faster than `split_once("::")`, which prepares a searcher on each call.
fn split_at_colons(text: &str) -> Option<(&str, &str)> {
    static COLONS: LazyLock<Finder> = LazyLock::new(|| Finder::new("::"));
    let at = COLONS.find(text.as_bytes())?;
    Some((&text[..at], &text[at + 2..]))
}

/// `<provider URN>::<id>`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProviderReference<'a> {
    pub(crate) urn: &'a str,
    pub(crate) id: &'a str,
}

impl<'a> ProviderReference<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let at = text.as_bytes().windows(2).rposition(|pair| matches!(pair, b"::"))?;
        let (urn, id) = (&text[..at], &text[at + 2..]);
        Urn::parse(urn)?;
        Some(Self { urn, id })
    }
}

/// `package:module:Name`, with azure-native's and Kubernetes's API version split off the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub(crate) package: &'a str,
    /// Without the API version, and without the file name that bridged providers add (`s3/bucket` is `s3`).
    pub(crate) module: &'a str,
    pub(crate) api_version: Option<&'a str>,
    pub(crate) name: &'a str,
}

impl<'a> Token<'a> {
    /// Component types need not have three pieces.
    pub(crate) fn parse(text: &'a str) -> Self {
        let (package, rest) = text.split_once(':').unwrap_or(("", text));
        let (module, name) = rest.rsplit_once(':').unwrap_or(("", rest));
        let (module, api_version) = match module.rsplit_once('/') {
            Some((module, last)) if last.eq_ignore_ascii_case(name) => (module, None),
            Some((module, last)) if is_api_version(last) => (module, Some(last)),
            _ => (module, None),
        };
        Self { package, module, api_version, name }
    }
}

/// The Terraform type in that of a view into a Terraform module: `rds:tf:aws_db_instance` has `aws_db_instance`.
pub(crate) fn viewed_terraform_type(kind: &str) -> Option<&str> {
    let (_, after_package) = kind.split_once(':')?;
    after_package.strip_prefix("tf:").filter(|name| name.contains('_'))
}

fn is_api_version(text: &str) -> bool {
    text == "latest"
        || text.strip_prefix('v').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// Keys in which providers and the engine keep their own notes.
pub(crate) fn is_reserved_key(key: &str) -> bool {
    const RESERVED: &[&str] =
        &["defaults", "meta", "pulumi_raw_state_delta", "inputs", "createBeforeDelete", "provider", "internal"];
    key.strip_prefix("__").is_some_and(|name| RESERVED.contains(&name))
}

/// Whether a Terraform-based provider, not the program, filled in this member of `map`.
pub(crate) fn is_defaulted(map: &Value, key: &str) -> bool {
    map.get("__defaults").is_some_and(|keys| keys.items().iter().filter_map(Value::as_text).any(|listed| listed == key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_separators() {
        let text = "urn:pulumi:dev::shop::a:b:C$d:E$aws:s3/bucket:Bucket::x::y$z";
        let urn = Urn::parse(text).unwrap();
        assert_eq!((urn.ancestors, urn.kind, urn.name), ("a:b:C$d:E", "aws:s3/bucket:Bucket", "x::y$z"));
        assert_eq!(urn.spell(), text);
        assert_eq!(Urn::parse("urn:pulumi:dev::shop::only-three"), None);
    }

    #[test]
    fn a_token_gives_up_its_api_version() {
        let parts = |text| (Token::parse(text).module, Token::parse(text).api_version, Token::parse(text).name);
        assert_eq!(parts("azure-native:sql/v20211101:Server"), ("sql", Some("v20211101"), "Server"));
        assert_eq!(parts("kubernetes:networking.k8s.io/v1:Ingress"), ("networking.k8s.io", Some("v1"), "Ingress"));
        assert_eq!(parts("aws:lex/v2modelsBot:V2modelsBot"), ("lex", None, "V2modelsBot"));
        assert_eq!(parts("Service"), ("", None, "Service"));
    }
}
