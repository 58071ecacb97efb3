use super::stand_ins::{PathOwner, StandIns};
use super::trust;
use crate::diagnosis::Engine;
use crate::sealed::Finding;

#[test]
fn a_urn_keeps_its_structure() {
    let mut stand_ins = StandIns::new(false);
    let urn = |rest: &str| format!("urn:pulumi:prod::shop::{rest}");
    stand_ins.learn(&urn("acme:net:Web::web"));
    for (real, stand_in) in [
        ("acme:net:Web::web", "package1:module1:Type1::name3"),
        ("acme:net:Web$aws:s3/bucket:Bucket::web-prod-0", "package1:module1:Type1$aws:s3/bucket:Bucket::name3-name1-0"),
        ("aws:lb/listener:Listener::webHttps", "aws:lb/listener:Listener::name3name4"),
        ("pulumi:providers:aws::default_6_45_0", "pulumi:providers:aws::default_6_45_0"),
        ("pulumi:providers:acme::default", "pulumi:providers:package1::default"),
        ("aws:custom:Database::a::b", "aws:module2:Type2::name5"),
    ] {
        assert_eq!(stand_ins.resource(&urn(real)), format!("urn:pulumi:name1::name2::{stand_in}"));
    }
    assert!(stand_ins.into_legend_and_rows().0.contains(&("name3-name1-0".into(), "web-prod-0".into())));
}

#[test]
fn an_address_keeps_its_structure() {
    let mut stand_ins = StandIns::new(false);
    stand_ins.engine = Engine::Terraform;
    let address = r#"module.app["blue"].data.aws_ami.web[12]"#;
    assert_eq!(stand_ins.resource(address), r#"module.name1["name2"].data.aws_ami.name3[12]"#);
    assert_eq!(stand_ins.resource("acme_thing.web"), "package1_type1.name3");
    assert_eq!(stand_ins.provider_block("module.app:azurerm.blue"), "module.name1:azurerm.name2");
    assert_eq!(stand_ins.name("module.app"), "module.name1");
    assert_eq!(stand_ins.name(r#"["blue"]"#), r#"["name2"]"#);
    assert_eq!(stand_ins.name(r#"["10.0.0.0/8"]"#), r#"["name4.name5.name5.name5/name6"]"#);
}

#[test]
fn only_a_providers_types_are_kept() {
    let mut stand_ins = StandIns::new(false);
    let public = "azure-native:network/v20180501:RecordSet azure-native_storage_v20240101:storage:StorageAccount \
        gcp:dns:RecordSet kubernetes:apps/v1:Deployment tls:index/privateKey:PrivateKey awsx:ec2:Vpc hashicorp/aws \
        Microsoft.Storage/storageAccounts azurerm_subnet terraform_data azure-native pulumi:pulumi:Stack";
    for kind in public.split(' ') {
        assert_eq!(stand_ins.kind(kind), kind);
    }
    for kind in ["kubernetes:zorp.io/v1:Widget", "pulumi-nodejs:dynamic/zorp:Db", "eks:index:ZorpCluster", "zorp/aws"] {
        assert!(!stand_ins.kind(kind).to_lowercase().contains("zorp"), "{kind}");
    }
}

#[test]
fn only_a_providers_property_names_are_kept() {
    let path = |package: &str, path| StandIns::new(false).path(path, &PathOwner::Package(package.into()));
    assert_eq!(path("gcp", "rrdatas[0]"), "rrdatas[0]");
    assert_eq!(path("aws", "root_block_device[0].kms_key_id"), "root_block_device[0].kms_key_id");
    assert_eq!(path("aws", r#"tags["owner"]"#), "tags.key1");
    assert_eq!(path("aws", "environment.variables.REGION"), "environment.variables.key1");
    assert_eq!(path("kubernetes", "metadata.labels.app"), "metadata.labels.key1");
    assert_eq!(path("gcp", "metadata.name"), "metadata.key1");
    assert_eq!(path("terraform", "input.list[0].name"), "input.key1[0].key2");
    assert_eq!(path("aws", "zorpSetting"), "key1");
    assert_eq!(path("gcp", "terraform_labels.owner"), "terraform_labels.key1");
    assert_eq!(path("aws", "tags.variables"), "tags.key1");
    assert_eq!(path("azure", "key2"), "key1");
    assert_eq!(StandIns::new(false).path("name", &PathOwner::User), "key1");
}

#[test]
fn every_known_bug_keeps_its_link() {
    let table = include_str!("../../data/curated/known-bugs.tsv");
    let urls: Vec<_> = table.split(['\t', '\n']).filter(|cell| cell.starts_with("https://")).collect();
    assert!(!urls.is_empty());
    for url in urls {
        assert!(url.strip_prefix(Finding::BUG_HOST).is_some_and(trust::is_bug_report), "{url}");
    }
}

/// The compiler asks for each new step to be written, but not for it to be read.
#[test]
fn every_step_that_is_written_is_read() {
    let calls = include_str!("write_step.rs").split("self.step(\"").skip(1);
    let kinds: Vec<_> = calls.filter_map(|call| call.split('"').next()).collect();
    assert!(kinds.len() > 30);
    for kind in kinds {
        assert!(include_str!("read_step.rs").contains(&format!("\"{kind}\" =>")), "{kind}");
    }
}
