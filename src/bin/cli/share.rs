//! `whyreplace share`

use std::path::PathBuf;
use std::process::ExitCode;

use whyreplace::report::Options;
use whyreplace::report::rich::printable;

use crate::{files, print};

#[derive(clap::Args)]
pub(crate) struct ShareArguments {
    /// The files to diagnose, in any order; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write, which must not exist; - prints the bundle instead
    #[arg(long, value_name = "BUNDLE")]
    out: PathBuf,
    /// Keep the names of resources, types and keys. Values are left out all the same
    #[arg(long)]
    keep_names: bool,
}

pub(crate) fn run(arguments: &ShareArguments) -> crate::Exit {
    let (given, _skipped) = files::read(&arguments.files, &[]);
    let session = whyreplace::diagnose(given, None);
    files::require_usable(&session.view(Options::default()))?;
    let bundle = session.hand_over(arguments.keep_names);
    if arguments.out.as_os_str() == "-" {
        print(&bundle.text)?;
        return Ok(ExitCode::SUCCESS);
    }
    files::write_new(&arguments.out, bundle.text.as_bytes())?;

    let out = printable(&arguments.out.to_string_lossy());
    let mut text = format!("Wrote {out}. It holds no values, ids or log lines. Read it before you send it.\n");
    if !bundle.stand_ins.is_empty() {
        text += "\nKeep this list, to follow the reply. It is not in the bundle.\n";
    }
    let width = bundle.stand_ins.iter().map(|(stand_in, _)| stand_in.len()).max().unwrap_or_default().min(40);
    for (stand_in, name) in &bundle.stand_ins {
        text += &format!("  {stand_in:width$}  {}\n", printable(name));
    }
    print(&text)?;
    Ok(ExitCode::SUCCESS)
}
