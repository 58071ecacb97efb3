//! Guesses the program's language, which no Pulumi file states.

use crate::diagnosis::Language;
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::{Resource, Stack};

/// `None` when nothing hints at it, as for C# and Java, whose SDKs record no positions.
pub(crate) fn guess_language(stack: &Stack) -> Option<Language> {
    // The program as it is now outranks the one that wrote the state.
    let resources = || {
        let steps = stack.run.iter().flat_map(|run| run.unlisted.iter().chain(&run.changes));
        let stored = stack.state.iter().flat_map(|state| &state.resources);
        steps.filter_map(|step| step.new.as_deref()).chain(stored)
    };
    // The children of a packaged component show the package's language, so the root stack goes first.
    let roots = resources().filter(|resource| resource.kind == STACK_TYPE);
    let top_level = resources().filter(|resource| resource.urn().is_some_and(|urn| urn.ancestors.is_empty()));
    roots.chain(top_level).find_map(by_position).or_else(|| resources().find_map(by_dynamic_type))
}

fn by_position(resource: &Resource) -> Option<Language> {
    let position = resource.pulumi()?.source_position.as_ref()?;
    let path = position.rsplit_once('#').map_or(position.as_str(), |(path, _)| path);
    match path.rsplit_once('.')?.1 {
        // The YAML host is written in Go.
        "go" if path.contains("pulumi-yaml") => Some(Language::Yaml),
        "go" => Some(Language::Go),
        "ts" | "mts" | "cts" | "js" | "mjs" | "cjs" => Some(Language::TypeScript),
        "py" => Some(Language::Python),
        "cs" => Some(Language::CSharp),
        "java" => Some(Language::Java),
        "yaml" | "yml" => Some(Language::Yaml),
        _ => None,
    }
}

fn by_dynamic_type(resource: &Resource) -> Option<Language> {
    match resource.kind.split_once(':')?.0 {
        "pulumi-nodejs" => Some(Language::TypeScript),
        "pulumi-python" => Some(Language::Python),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sealed::model::pulumi::PulumiFacts;
    use crate::sealed::model::{EngineFacts, State};

    fn guess(entries: &[(&str, Option<&str>)]) -> Option<Language> {
        let resource = |&(chain, position): &(&str, Option<&str>)| {
            let facts = PulumiFacts { source_position: position.map(Into::into), ..PulumiFacts::default() };
            let kind = chain.rsplit('$').next().unwrap();
            Resource::new(format!("urn:pulumi:dev::shop::{chain}::x").into(), kind.into(), EngineFacts::Pulumi(facts))
        };
        let resources = entries.iter().map(resource).collect();
        let state = State::of_pulumi_entries(resources, false);
        guess_language(&Stack { state: Some(state.into()), ..Stack::default() })
    }

    #[test]
    fn the_root_stack_outranks_other_entries() {
        let bucket = ("aws:s3/bucket:Bucket", Some("project:///index.js#3,1"));
        assert_eq!(guess(&[bucket]), Some(Language::TypeScript));
        assert_eq!(guess(&[bucket, (STACK_TYPE, Some("project:///venv/pulumi/stack.py#9"))]), Some(Language::Python));
    }

    #[test]
    fn the_yaml_host_is_not_a_go_program() {
        assert_eq!(
            guess(&[(STACK_TYPE, Some("project:///../pulumi-yaml/pkg/server/server.go#1"))]),
            Some(Language::Yaml)
        );
        assert_eq!(guess(&[(STACK_TYPE, Some("project:///main.go#12"))]), Some(Language::Go));
    }

    #[test]
    fn a_packaged_component_says_nothing_about_the_program() {
        assert_eq!(guess(&[(STACK_TYPE, None), ("awsx:ec2:Vpc$aws:ec2/vpc:Vpc", Some("project:///vpc.js#1"))]), None);
    }

    #[test]
    fn a_dynamic_resource_names_its_runtime() {
        assert_eq!(guess(&[("pulumi-python:dynamic:Resource", None)]), Some(Language::Python));
    }
}
