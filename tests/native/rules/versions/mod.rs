//! The rules about types and versions.

mod cli_downgrade;
mod known_bug;
mod moves;
mod state_upgrade_failed;
mod type_not_in_provider;
mod wrong_provider;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::pulumi::{Entry, export, provider, resource};

fn default(package: &str, version: &str) -> Entry {
    provider(package, &format!("default_{}", version.replace('.', "_")), json!({ "version": version }))
}

fn explicit(package: &str, version: &str) -> Entry {
    provider(package, "main", json!({ "version": version }))
}

fn served(kind: &str, name: &str, provider: &Entry) -> Entry {
    resource(kind, name, json!({ "name": name })).served_by(provider)
}

fn export_by(cli: &str, entries: &[&Entry]) -> String {
    let mut export: Value = serde_json::from_str(&export(entries)).unwrap();
    export["deployment"]["manifest"]["version"] = cli.into();
    export["deployment"]["manifest"]["magic"] = format!("{:x}", Sha256::digest(cli)).into();
    export.to_string()
}

/// The end of a failed run, as the CLI prints it.
fn log(kind: &str, name: &str, error: &str) -> String {
    format!("Diagnostics:\n  {kind} ({name}):\n    error: {error}\n")
}

/// What `pulumi about` prints.
fn about(cli: &str) -> String {
    format!(
        "CLI          \nVersion      {cli}\nGo Version   go1.24.1\nGo Compiler  gc\n\nHost\nOS       ubuntu\nVersion  24.04\n"
    )
}

fn terraform_log(title: &str, address: &str, detail: &str) -> String {
    format!("╷\n│ Error: {title}\n│ \n│   with {address},\n│   on main.tf line 1:\n│ \n│ {detail}\n╵\n")
}
