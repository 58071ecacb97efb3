use super::table::{rows, type_keys};
use super::*;
use crate::sealed::catalog::generated::BLOCKS;
use crate::sealed::catalog::package::Package;

/// Each table with its number of columns, and the columns that hold Pulumi types.
const TABLES: &[(&str, usize, &[usize])] = &[
    (traps::TEXT, 9, &[0]),
    (usual_causes::TEXT, 7, &[0]),
    (exclusive::TEXT, 6, &[0]),
    (routes::TYPES_TEXT, 6, &[0]),
    (routes::TEXT, 4, &[]),
    (deletion::UNSEEN_TEXT, 5, &[0]),
    (deletion::PASSIVE_TEXT, 2, &[0]),
    (names::PREFIXES_TEXT, 3, &[]),
    (coupled::TEXT, 3, &[0]),
    (habits::TEXT, 3, &[]),
    (habits::TWINS_TEXT, 4, &[]),
    (csharp::TEXT, 2, &[0]),
    (names::TEXT, 7, &[0]),
    (imports::TEXT, 3, &[]),
    (stored_data::TEXT, 6, &[0]),
    (stored_data::LOSSES_TEXT, 7, &[]),
    (stored_data::OTHERS_TEXT, 3, &[0]),
    (deletion::TEXT, 6, &[0]),
    (deletion::BLOCKED_TEXT, 3, &[0]),
    (children::CHILDREN_TEXT, 8, &[0, 2]),
    (children::SIBLINGS_TEXT, 6, &[0, 2]),
    (immutable::TEXT, 4, &[0]),
    (successors::TEXT, 5, &[]),
];

fn cells(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

#[test]
fn every_row_fills_every_column() {
    for &(text, columns, _) in TABLES {
        for row in cells(text) {
            assert!(row.len() == columns && row.iter().all(|cell| !cell.is_empty()), "{row:?}");
        }
    }
}

#[test]
fn every_pulumi_type_is_in_a_release_of_its_provider() {
    let packages = BLOCKS.iter().map(|(name, _)| Package::named(name).unwrap());
    let known: std::collections::HashSet<_> = packages
        .flat_map(|package| &package.families)
        .map(|family| table::type_key(&family.plain.to_string()))
        .collect();
    let mut checked = 0;
    for &(text, _, columns) in TABLES {
        for row in cells(text) {
            for key in columns.iter().flat_map(|&at| type_keys(row[at])).filter(|key| key != "-" && !key.contains('*'))
            {
                let is_unbundled = ["docker:", "pulumi:", "mongodbatlas:", "tls:", "gitlab:"]
                    .iter()
                    .any(|start| key.starts_with(start));
                assert!(known.contains(&key) || is_unbundled, "{key}");
                checked += 1;
            }
        }
    }
    assert!(checked > 900, "{checked}");
}

#[test]
fn no_type_has_two_names_or_two_kinds_of_data() {
    for text in [names::TEXT, stored_data::TEXT] {
        let mut seen = std::collections::HashSet::new();
        for row in cells(text) {
            for key in row[..2].iter().flat_map(|cell| type_keys(cell)).filter(|key| key != "-") {
                assert!(seen.insert(key.clone()), "{key}");
            }
        }
    }
}

#[test]
fn every_keyword_is_one_that_the_readers_know() {
    for [pulumi, terraform, _, _, reach, ..] in rows::<7>(names::TEXT) {
        let kind = type_keys(pulumi).chain(type_keys(terraform)).next().unwrap();
        assert!(physical_name(&kind).is_some() && ["region", "account", "global", "none"].contains(&reach), "{kind}");
    }
    assert!(rows::<6>(stored_data::TEXT).all(|row| ["high", "low", "slight"].contains(&row[4])));
    let losses: Vec<_> = rows::<7>(stored_data::LOSSES_TEXT).collect();
    assert!(losses.iter().all(|row| ["high", "low", "slight", "lesser", "none"].contains(&row[2])));
    assert!(rows::<3>(stored_data::OTHERS_TEXT).all(|row| losses.iter().any(|loss| loss[0] == row[2])));
    assert!(rows::<6>(deletion::TEXT).all(|row| deletion::setting(row, "").is_some()));
    assert!(rows::<6>(exclusive::TEXT).all(|row| row[4].parse::<Clash>().is_ok()));
    assert!(rows::<9>(traps::TEXT).all(|row| ["stored", "ignore"].contains(&row[5]) || row[5].starts_with("use:")));
    assert!(rows::<8>(children::CHILDREN_TEXT).all(|row| ["keeps", "clears", "resends"].contains(&row[7])));
}

#[test]
fn one_row_serves_every_spelling_of_a_type() {
    let main_part = |kind| physical_name(kind).unwrap().parts[0].clone();
    assert_eq!(main_part("aws:rds/cluster:Cluster"), "clusterIdentifier");
    assert_eq!(main_part("aws:rds:Cluster"), "clusterIdentifier");
    assert_eq!(main_part("aws_rds_cluster"), "cluster_identifier");
    assert_eq!(main_part("aws_lambda_function"), "function_name");
    assert_eq!(main_part("azure-native:documentdb/v20230315:DatabaseAccount"), "accountName");
    assert_eq!(main_part("azure-native_storage_v20240101:storage:StorageAccount"), "accountName");
    assert_eq!(main_part("gcp:serviceAccount/account:Account"), "accountId");
    assert_eq!(main_part("kubernetes:cert-manager.io/v1:Certificate"), "metadata.name");
    assert_eq!(main_part("kubernetes:helm.sh/v3:Release"), "name");
    assert_eq!(physical_name("acme:index:Widget"), None);
}

#[test]
fn import_ids_are_filled_from_inputs() {
    let id = |kind, inputs: &[(&str, &str)]| {
        import_id(kind, |path| inputs.iter().find(|(key, _)| *key == path).map(|(_, value)| value.to_string()))
    };
    let record = [("zone_id", "Z1"), ("name", "a.example.com"), ("type", "A"), ("set_identifier", "blue")];
    assert_eq!(id("aws_route53_record", &record).unwrap(), "Z1_a.example.com_A_blue");
    assert_eq!(id("aws_route53_record", &record[..3]).unwrap(), "Z1_a.example.com_A");
    assert_eq!(id("aws_route53_record", &record[1..3]).unwrap(), "<zone_id>_a.example.com_A");
    assert_eq!(id("kubernetes:core/v1:Namespace", &[("metadata.name", "web")]).unwrap(), "web");
    assert_eq!(id("aws:iam/policy:Policy", &[("name", "x")]).unwrap(), "<policy ARN>");
    assert_eq!(id("azurerm_resource_group", &[]), None);
}

#[test]
fn a_stored_object_is_imported_in_the_form_of_its_type_or_by_its_id() {
    let id = |kind, attributes: &[(&str, &str)]| {
        stored_import(kind, |path| attributes.iter().find(|(key, _)| *key == path).map(|(_, value)| value.to_string()))
    };
    let formed = |id: &str| StoredImport::Formed(id.to_owned());
    let service = [("cluster", "arn:aws:ecs:eu-west-1:1:cluster/main"), ("name", "web"), ("id", "arn")];
    assert_eq!(id("aws_ecs_service", &service), formed("main/web"));
    assert_eq!(id("aws_db_instance", &[("identifier", "orders"), ("id", "db-X")]), formed("orders"));
    assert_eq!(id("aws_subnet", &[("id", "subnet-1")]), StoredImport::Presumed("subnet-1".to_owned()));
    for kind in ["random_password", "local_file", "aws_route_table_association"] {
        assert_eq!(id(kind, &[("id", "x")]), StoredImport::Impossible, "{kind}");
    }
}

#[test]
fn successors_go_one_way() {
    let found = successor("null_resource", "terraform_data").unwrap();
    assert_eq!((found.movable, found.renamed), (true, vec![("triggers", "triggers_replace")]));
    assert_eq!(successor("terraform_data", "null_resource"), None);
    let object = successor("aws_s3_bucket_object", "aws_s3_object").unwrap();
    assert_eq!(object.import_id(|name| if name == "bucket" { Some("site".to_owned()) } else { None }), "site/<key>");
    assert_eq!(predecessors("aws_s3_object"), ["aws_s3_bucket_object"]);
}

#[test]
fn every_route_is_whole_and_in_the_order_of_its_steps() {
    use RoutePart::*;
    let named = rows::<6>(routes::TYPES_TEXT).map(|[.., id, source]| Route { id, source: Some(source) });
    let all: Vec<_> = named.chain([Route::GENERAL, Route::GENERAL_OVERLAP, Route::GENERAL_COPY]).collect();
    for route in &all {
        let own = rows::<4>(routes::TEXT).filter(|[id, ..]| *id == route.id);
        let mut parts: Vec<RoutePart> = own.map(|[_, part, ..]| part.parse().unwrap()).collect();
        parts.retain(|part| ![Covers, Declare, Set, Before].contains(part));
        let is_whole = match parts[..] {
            [Title, Downtime | NoDowntime, WayBack] => route.source.is_none(),
            [Title, Downtime | NoDowntime, WayBack, Switch, After] | [Title, Downtime, WayBack, After] => true,
            _ => false,
        };
        assert!(is_whole, "{}: {parts:?}", route.id);
        assert!(route.source.is_none_or(|source| source.starts_with("https://")));
    }
    let lines: Vec<[&str; 4]> = rows(routes::TEXT).collect();
    for [id, _, text, _] in &lines {
        assert!(all.iter().any(|route| route.id == *id) || lines.iter().any(|line| line[2] == *id), "{id} is unused");
        assert!(!text.starts_with('@') || lines.iter().any(|line| line[0] == *text), "{text} is not defined");
    }
}
