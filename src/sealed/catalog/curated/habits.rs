//! What all types of a provider have in common, and the types that it keeps under two names.

use std::sync::LazyLock;

use strum::EnumString;

use super::table::{Notation, TypeTable, stem, type_key};

pub(super) const TEXT: &str = include_str!("../../../../data/curated/habits.tsv");
static HABITS: LazyLock<TypeTable<3>> = LazyLock::new(|| TypeTable::new(TEXT));
pub(super) const TWINS_TEXT: &str = include_str!("../../../../data/curated/twin-types.tsv");
static TWINS: LazyLock<TypeTable<4>> = LazyLock::new(|| TypeTable::new(TWINS_TEXT));

/// As the header of `habits.tsv` describes them.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Habit {
    AnyCase,
    ContainerAsUrl,
    TypeForEachRecord,
    RegionInImportId,
    TypeInId,
    ParentInId,
}

impl Habit {
    pub(crate) fn is_of(self, kind: &str) -> bool {
        HABITS.find(kind).any(|[_, _, habit]| habit.parse() == Ok(self))
    }
}

/// One text for all spellings of a type, and for its twin.
pub(crate) fn object_family(kind: &str) -> String {
    let notation = Notation::of(kind);
    let twin = TWINS.find(kind).find_map(|[pulumi, terraform, pulumi_twin, terraform_twin]| {
        let stem = stem(notation.pick(pulumi, terraform), kind)?;
        Some(notation.pick(pulumi_twin, terraform_twin).replace('*', &stem))
    });
    twin.unwrap_or_else(|| type_key(kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_are_of_one_family() {
        for [one, twin] in [
            ["aws:alb/listener:Listener", "aws:lb/listener:Listener"],
            ["aws:s3/bucketV2:BucketV2", "aws:s3/bucket:Bucket"],
            ["aws_alb", "aws_lb"],
            ["aws_alb_target_group", "aws_lb_target_group"],
        ] {
            assert_eq!(object_family(one), object_family(twin));
        }
        assert_ne!(object_family("aws_alb"), object_family("aws_lb_listener"));
    }

    #[test]
    fn a_habit_holds_for_a_whole_provider_and_no_other() {
        assert!(super::super::table::rows::<3>(TEXT).all(|[_, _, habit]| habit.parse::<Habit>().is_ok()));
        for kind in ["azurerm_subnet", "azure:network/subnet:Subnet", "azure-native:network/v20230201:Subnet"] {
            assert!(Habit::AnyCase.is_of(kind) && !Habit::ContainerAsUrl.is_of(kind), "{kind}");
        }
        assert!(Habit::RegionInImportId.is_of("aws_vpc") && !Habit::RegionInImportId.is_of("aws:ec2/vpc:Vpc"));
        for kind in ["azure-native:network:Subnet", "azure-native_network_v20230201:network:Subnet"] {
            assert!(Habit::TypeInId.is_of(kind) && Habit::ParentInId.is_of(kind), "{kind}");
        }
        assert!(!Habit::ParentInId.is_of("azure:network/subnet:Subnet"));
    }
}
