//! Python.

use super::syntax::{AliasForm, AliasParent, Literal, Setting, Syntax, bracketed};
use super::text::{CodeText, Escapes};

/// The SDKs add an underscore to these.
const KEYWORDS: &[&str] = &[
    "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else", "except",
    "exec", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass",
    "print", "raise", "return", "try", "while", "with", "yield",
];

pub(super) struct Python;

impl Syntax for Python {
    fn options(&self, settings: &[Setting], _is_component: bool) -> String {
        let arguments = settings.iter().map(|setting| match setting {
            Setting::Aliases(aliases) => format!("aliases={}", list(aliases.iter().map(alias))),
            Setting::DeleteBeforeReplace(on) => format!("delete_before_replace={}", boolean(*on)),
            Setting::IgnoreChanges(paths) => format!("ignore_changes={}", list(paths.iter().map(string))),
            Setting::Import(id) => format!("import_={}", string(id)),
            Setting::Protect(on) => format!("protect={}", boolean(*on)),
        });
        enclosed("opts=pulumi.ResourceOptions(", arguments, ")")
    }

    fn value(&self, value: &Literal) -> Option<String> {
        Some(literal(value))
    }

    fn argument(&self, name: &str, value: &str) -> String {
        format!("{}={value},", argument_name(name))
    }
}

fn alias(alias: &AliasForm) -> String {
    let parts = match alias {
        AliasForm::Urn(urn) => return string(urn),
        AliasForm::Parts(parts) => parts,
    };
    let mut fields = parts.spell_names(["name", "type_", "project"], |key, text| format!("{key}={}", string(text)));
    match &parts.parent {
        Some(AliasParent::None) => fields.push("parent=pulumi.ROOT_STACK_RESOURCE".to_owned()),
        Some(AliasParent::Urn(urn)) => fields.push(format!("parent={}", string(urn))),
        None => {}
    }
    enclosed("pulumi.Alias(", fields, ")")
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::Null => "None".to_owned(),
        Literal::Bool(flag) => boolean(*flag).to_owned(),
        Literal::Number(number) => number.clone(),
        Literal::Text(text) => string(text),
        Literal::Placeholder(name) => (*name).to_owned(),
        Literal::List(items) => list(items.iter().map(literal)),
        // The SDK passes on keys that are in the state's spelling.
        Literal::Map(members) => {
            enclosed("{", members.iter().map(|(key, value)| format!("{}: {}", string(key), literal(value))), "}")
        }
    }
}

/// Snake case as the SDKs have it: an acronym is one word, with its digits and its plural.
pub(super) fn argument_name(name: &str) -> String {
    let mut snake = String::new();
    // How many capitals the word in hand has. With two or more it is an acronym.
    let mut capitals = 0;
    for (at, letter) in name.char_indices() {
        if letter.is_ascii_uppercase() {
            let before_word =
                name.as_bytes().get(at + 1).is_some_and(|next| next.is_ascii_lowercase() && *next != b's');
            if at > 0 && (capitals == 0 || before_word) {
                snake.push('_');
            }
            capitals += 1;
        } else {
            let continues_acronym = capitals >= 2 && (letter.is_ascii_digit() || letter == 's');
            if !continues_acronym {
                capitals = 0;
            }
        }
        snake.push(letter.to_ascii_lowercase());
    }
    if KEYWORDS.contains(&snake.as_str()) {
        snake.push('_');
    }
    snake
}

fn boolean(flag: bool) -> &'static str {
    if flag { "True" } else { "False" }
}

fn string(text: &CodeText) -> String {
    text.concatenated(Escapes::CodePoint, "pulumi.get_stack()")
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    enclosed("[", items, "]")
}

fn enclosed(open: &str, members: impl IntoIterator<Item = String>, close: &str) -> String {
    bracketed(open, members, close, "")
}

#[cfg(test)]
mod tests {
    use super::argument_name;

    #[test]
    fn names_arguments_as_the_sdks_do() {
        let names = [
            ("cidrBlock", "cidr_block"),
            ("ipv6CidrBlock", "ipv6_cidr_block"),
            ("podCIDRs", "pod_cidrs"),
            ("enableRBAC", "enable_rbac"),
            ("publicIPAllocationMethod", "public_ip_allocation_method"),
            ("contentSHA256Hash", "content_sha256_hash"),
            ("useS3Bucket", "use_s3_bucket"),
            ("lambda", "lambda_"),
        ];
        for (name, snake) in names {
            assert_eq!(argument_name(name), snake);
        }
    }
}
