//! Reads the attribute that a provider's error names.

use crate::sealed::model::Engine;

/// `AttributeName("assets").ElementKeyInt(0).AttributeName("run_worker_first")` as a path of the engine in use.
pub(super) fn path_in(message: &str, engine: Engine) -> Option<String> {
    let Some(chain) = message.split_whitespace().find(|word| word.contains("AttributeName(\"")) else {
        let (_, rest) = message.split_once("unsupported attribute \"")?;
        let (name, _) = rest.split_once('"')?;
        return Some(spell(name, engine));
    };
    let mut path = String::new();
    for (call, argument) in chain.split(')').filter_map(|step| step.rsplit_once('(')) {
        if call.ends_with("AttributeName") {
            if !path.is_empty() {
                path.push('.');
            }
            path.push_str(&spell(argument.trim_matches('"'), engine));
        } else if call.ends_with("ElementKeyInt") || call.ends_with("ElementKeyString") {
            path.push_str(&format!("[{argument}]"));
        } else {
            // A member of a set is named by its value, which is no path.
            break;
        }
    }
    if path.is_empty() {
        return None;
    }
    Some(path)
}

fn spell(name: &str, engine: Engine) -> String {
    match engine {
        Engine::Pulumi => camel_case(name),
        Engine::Terraform | Engine::OpenTofu => name.to_owned(),
    }
}

fn camel_case(name: &str) -> String {
    let mut spelled = String::new();
    let mut starts_word = false;
    for letter in name.chars() {
        if letter != '_' {
            spelled.push(if starts_word { letter.to_ascii_uppercase() } else { letter });
        }
        starts_word = letter == '_';
    }
    spelled
}
