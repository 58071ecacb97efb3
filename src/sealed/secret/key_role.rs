//! What a JSON key means to the object that it is in.

use super::keys::KeyClass;
use super::names::Naming;

/// The key of Pulumi's special values.
pub(super) const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyRole {
    /// Names the [`KeyRole::Value`] beside it.
    Name,
    Value,
    Type,
    /// Says whether the [`KeyRole::Value`] beside it is secret.
    Sensitive,
    /// Where a Kubernetes Secret has its values.
    Data,
    /// A resource's inputs or outputs.
    Bag,
    /// Lies between a resource and its properties, as the old and new states of a step do.
    Side,
    Plaintext,
    Ciphertext,
    /// Never has a shape: a URN or a reference to a provider.
    Address,
    /// In a list of arguments, a flag that is followed by a password in some programs.
    Flag,
    Other,
}

impl KeyRole {
    pub(super) fn of(key: &str) -> Self {
        match key {
            "name" | "Name" | "key" | "Key" | "ParameterKey" | "parameterKey" | "parameterName" | "headerName"
            | "header_name" => Self::Name,
            "value" | "Value" | "default" | "defaultValue" | "ParameterValue" | "parameterValue" | "headerValue"
            | "header_value" => Self::Value,
            "type" | "kind" => Self::Type,
            "sensitive" | "secret" | "isSecret" | "is_secret" | "secured" => Self::Sensitive,
            "data" | "stringData" | "binaryData" => Self::Data,
            "inputs" | "outputs" | "attributes" | "values" | "before" | "after" => Self::Bag,
            "old" | "new" | "oldState" | "newState" | "change" | "instances" => Self::Side,
            "plaintext" => Self::Plaintext,
            "ciphertext" | "secure" => Self::Ciphertext,
            "urn" | "parent" | "provider" | SIGNATURE_KEY => Self::Address,
            "-u" | "--user" | "-p" | "-P" | "-a" | "-w" => Self::Flag,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct JsonKey<'a> {
    pub(super) text: &'a str,
    pub(super) class: KeyClass,
    pub(super) role: KeyRole,
    pub(super) naming: Option<Naming>,
}

impl JsonKey<'_> {
    /// What the items of a list stand under.
    pub(super) const NONE: Self = Self { text: "", class: KeyClass::Plain, role: KeyRole::Other, naming: None };

    /// Whether it is a key, and one that says nothing about secrets in its value.
    #[inline(always)]
    pub(super) fn is_plain(self) -> bool {
        self.role == KeyRole::Other && !self.class.may_hide() && !self.text.is_empty()
    }

    /// azure-native wraps its copy of the inputs as a secret, whether or not any input is one.
    pub(super) fn is_copy_of_inputs(self) -> bool {
        self.text == "__inputs"
    }
}
