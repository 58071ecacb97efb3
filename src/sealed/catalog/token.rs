//! The parts of a Pulumi type token.

/// A token such as `azure-native:network/v20180501:RecordSet` or `aws:s3/bucket:Bucket`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SdkToken<'a> {
    pub(crate) package: &'a str,
    /// Without the API version or the repeated name.
    pub(crate) module: &'a str,
    /// Empty when the token names no API version.
    pub(crate) api_version: &'a str,
    pub(crate) name: &'a str,
    /// Whether the module ends in the name, as it does in providers bridged from Terraform.
    pub(super) repeats_name: bool,
}

impl<'a> SdkToken<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.split(':');
        let (package, module, name) = (parts.next()?, parts.next()?, parts.next()?);
        if parts.next().is_some() {
            return None;
        }
        let plain = Self { package, module, api_version: "", name, repeats_name: false };
        Some(match module.rsplit_once('/') {
            Some((module, last)) if lower_first(name).eq(last.chars()) => Self { module, repeats_name: true, ..plain },
            Some((module, last)) if is_api_version(last) && !last.eq_ignore_ascii_case(name) => {
                Self { module, api_version: last, ..plain }
            }
            _ => plain,
        })
    }

    /// The token without its API version, which is the same for every member of a family.
    pub(crate) fn folded(self) -> String {
        Self { api_version: "", ..self }.to_string()
    }

    /// The token that the main package uses for this type. azure-native was first called azure-nextgen, and from
    /// 3.0 serves other API versions as packages of their own, such as `azure-native_storage_v20240101`.
    pub(super) fn in_main_package(self) -> Self {
        let package = "azure-native";
        if self.package == "azure-nextgen" {
            let api_version = if self.api_version == "latest" { "" } else { self.api_version };
            return Self { package, api_version, ..self };
        }
        match self.package.strip_prefix("azure-native_").and_then(|rest| rest.rsplit_once('_')) {
            Some((_, api_version)) => Self { package, api_version, ..self },
            None => self,
        }
    }
}

impl std::fmt::Display for SdkToken<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { package, module, api_version, name, repeats_name } = *self;
        let last: String = if repeats_name { lower_first(name).collect() } else { api_version.into() };
        let slash = if last.is_empty() { "" } else { "/" };
        write!(out, "{package}:{module}{slash}{last}:{name}")
    }
}

fn lower_first(name: &str) -> impl Iterator<Item = char> {
    name.chars().enumerate().map(|(at, letter)| if at == 0 { letter.to_ascii_lowercase() } else { letter })
}

fn is_api_version(part: &str) -> bool {
    matches!(part.as_bytes(), [b'v', b'0'..=b'9', ..] | b"latest" | b"alpha" | b"beta")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_only_api_versions() {
        for (text, folded) in [
            ("azure-native:network/v20180501:RecordSet", "azure-native:network:RecordSet"),
            ("kubernetes:networking.k8s.io/v1beta1:Ingress", "kubernetes:networking.k8s.io:Ingress"),
            ("google-native:compute/beta:Disk", "google-native:compute:Disk"),
            ("aws:lex/v2modelsBot:V2modelsBot", "aws:lex/v2modelsBot:V2modelsBot"),
            ("acme:data/stores:Store", "acme:data/stores:Store"),
        ] {
            let token = SdkToken::parse(text).unwrap();
            assert_eq!((token.to_string().as_str(), token.folded().as_str()), (text, folded));
        }
    }

    #[test]
    fn needs_three_parts() {
        assert_eq!(SdkToken::parse("aws_s3_bucket"), None);
        assert_eq!(SdkToken::parse("a:b:c:d"), None);
    }
}
