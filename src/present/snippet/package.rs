//! Using another release of a Pulumi provider's SDK.

use semver::Version;

use super::shell::CommandLine;
use super::text::{CodeText, capitalised, joined};
use super::{Dialect, snippet};
use crate::report::{Language, view};
use crate::sealed::{Quote, parse_version, say};

/// Packages that Pulumi publishes under predictable names. For any other, a guessed name might be a stranger's.
#[rustfmt::skip]
const PUBLISHED: &[&str] = &[
    "aws", "aws-native", "awsx", "azure", "azure-native", "azuread", "azuredevops", "cloudflare", "command", "datadog",
    "digitalocean", "docker", "eks", "gcp", "github", "gitlab", "google-native", "kubernetes", "postgresql", "random",
    "tls", "vault",
];

pub(super) fn render(package: &Quote, version: &Quote, or_later: bool, dialect: Dialect<'_>) -> view::SpelledStep {
    let wanted =
        say!("Use release {} of the {} provider{}", version, package, if or_later { ", or a later one" } else { "" });
    let name = dialect.wording.show(package);
    let Some(release) = parse_version(&dialect.wording.show(version)) else {
        return dialect.step(&say!("{}.", wanted), None);
    };
    if dialect.language == Language::Yaml {
        let text = say!("{}: set it in the options of each of its resources and providers.", wanted);
        return dialect.step(&text, Some(snippet(Language::Yaml, format!("options:\n  version: \"{release}\""))));
    }
    let Some(line) = install(&name, &release, or_later, dialect.language) else {
        return dialect.step(&say!("{}: change the version of its SDK in the project's dependencies.", wanted), None);
    };
    let text = match dialect.language {
        Language::Python => say!("{}, and record it in the project's requirements:", wanted),
        _ => say!("{}:", wanted),
    };
    dialect.step(&text, Some(line.snippet(dialect.shell)))
}

/// `None` when no one command is known to install it.
fn install(name: &str, release: &Version, or_later: bool, language: Language) -> Option<CommandLine> {
    if !PUBLISHED.contains(&name) {
        return None;
    }
    let command = |words, package: String| CommandLine::new(words).word(CodeText::masked(&package));
    Some(match language {
        Language::TypeScript if or_later => command("npm install", format!("@pulumi/{name}@^{release}")),
        Language::TypeScript => command("npm install --save-exact", format!("@pulumi/{name}@{release}")),
        Language::Python if or_later => {
            let next_major = release.major.saturating_add(1);
            command("pip install", format!("pulumi-{name}>={release},<{next_major}"))
        }
        Language::Python => command("pip install", format!("pulumi-{name}=={release}")),
        // Azure Native's Go SDK is one module for each service.
        Language::Go if name != "azure-native" => {
            let major = if release.major > 1 { format!("/v{}", release.major) } else { String::new() };
            command("go get", format!("github.com/pulumi/pulumi-{name}/sdk{major}@v{release}"))
        }
        Language::CSharp => {
            command("dotnet add package", format!("Pulumi.{}", joined(name.split('-'), "", capitalised)))
                .plain("--version")
                .word(CodeText::masked(&release.to_string()))
        }
        Language::Go | Language::Java | Language::Yaml => return None,
    })
}
