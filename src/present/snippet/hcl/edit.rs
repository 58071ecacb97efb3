//! Edits to blocks that the configuration already has.

use super::super::Dialect;
use super::super::text::{Text, joined};
use super::spelling::{self, assignments, block, braced, name, placeholder_notes, string, traversal};
use super::{block as blocks, program, pulumi_only, snippet};
use crate::report::view;
use crate::sealed::{Address, Block, Datum, Path, Quote, ResourceOption, Segment, Sentence, Target, say};

/// Says so when the block also declares other instances, or stands in a module.
fn reach(target: &Target, dialect: Dialect<'_>) -> Option<&'static str> {
    let shown = dialect.wording.show(&target.resource);
    let address = Address::parse(&shown)?;
    match (address.modules.is_empty(), address.instance.key.is_empty()) {
        (true, true) => None,
        (true, false) => Some("It applies to every instance of the block."),
        (false, _) => Some("The block is in the module's own source, so this applies wherever the module is used."),
    }
}

pub(super) fn lifecycle(target: &Target, options: &[ResourceOption], dialect: Dialect<'_>) -> view::SpelledStep {
    let setting = |option: &ResourceOption| match option {
        ResourceOption::CreateBeforeDestroy(flag) => Some(("create_before_destroy".to_owned(), flag.to_string())),
        ResourceOption::DeleteBeforeReplace => Some(("create_before_destroy".to_owned(), false.to_string())),
        ResourceOption::Protect(flag) => Some(("prevent_destroy".to_owned(), flag.to_string())),
        _ => None,
    };
    let ignored = options.iter().flat_map(|option| match option {
        ResourceOption::IgnoreChanges(paths) => &paths[..],
        _ => &[],
    });
    let ignored = joined(ignored, ", ", |path| traversal(path, dialect));
    let mut rows: Vec<_> = options.iter().filter_map(setting).collect();
    rows.extend((!ignored.is_empty()).then(|| ("ignore_changes".to_owned(), format!("[{ignored}]"))));
    if rows.is_empty() {
        return options.first().map_or_else(|| pulumi_only(dialect), |option| as_block(target, option, dialect));
    }
    let code = block("lifecycle", &assignments(rows));
    let text = say!("Add this to the block of {}, merging it with any `lifecycle` that is there.", &target.resource);
    dialect.edit(target, &text.then(reach(target, dialect)).then(placeholder_notes(&code)), snippet(code))
}

/// What is an option in Pulumi and a block of its own here.
fn as_block(target: &Target, option: &ResourceOption, dialect: Dialect<'_>) -> view::SpelledStep {
    let resource = target.resource.clone();
    match option {
        ResourceOption::Import(id) => blocks::render(&[Block::Import { to: resource, id: id.clone() }], dialect),
        _ => pulumi_only(dialect),
    }
}

pub(super) fn argument(target: &Target, path: &Quote, value: &Datum, dialect: Dialect<'_>) -> view::SpelledStep {
    if matches!(value, Datum::Absent | Datum::Null) {
        return dialect.edit(target, &say!("Remove {} from the arguments of {}.", path, &target.resource), None);
    }
    let spelled = spelling::value(value, dialect);
    let code = match Path::parse(&*dialect.wording.show(path)).segments().last() {
        Some(Segment::Key(key)) => format!("{} = {spelled}", name(key)),
        _ => spelled,
    };
    // Only the provider's schema tells a list of objects from nested blocks.
    let may_be_blocks = matches!(value, Datum::List(items) if matches!(items.first(), Some(Datum::Map(_))));
    let text =
        say!("Set {} of {} to this value, in its block or in the variable that feeds it.", path, &target.resource)
            .then(may_be_blocks.then_some("If it is written as nested blocks, write one block for each item."))
            .then(placeholder_notes(&code));
    dialect.edit(target, &text, snippet(code))
}

/// `package` is a provider's name, with or without its namespace.
pub(super) fn provider_version(
    package: &Quote,
    version: &Quote,
    or_later: bool,
    dialect: Dialect<'_>,
) -> view::SpelledStep {
    let source = dialect.wording.show(package);
    let constraint = Text::masked(if or_later { ">= " } else { "" }).then(dialect.text(version));
    let rows = source.contains('/').then(|| ("source".to_owned(), string(&dialect.text(package))));
    let rows = rows.into_iter().chain([("version".to_owned(), string(&constraint))]).collect();
    let entry = format!("{} = {}", name(source.rsplit('/').next().unwrap_or_default()), braced(&assignments(rows)));
    let init =
        Sentence::from(if program(dialect) == "tofu" { "`tofu init -upgrade`" } else { "`terraform init -upgrade`" });
    let text = say!("Set the version of the {} provider, then run {}.", package, init);
    dialect.step(&text, snippet(block("terraform", &block("required_providers", &entry))))
}
