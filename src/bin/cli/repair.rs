//! `whyreplace repair`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use whyreplace::report::Options;
use whyreplace::report::rich::printable;
use whyreplace::report::view::Repair;

use crate::{files, print, terminal};

#[derive(clap::Args)]
pub(crate) struct RepairArguments {
    /// A stack export or checkpoint, with any other files of the diagnosis; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write. It must not exist, and will hold the export's secrets
    #[arg(long, value_name = "EXPORT")]
    out: PathBuf,
    /// Apply exactly these edits, by their numbers in the list [default: those that lose nothing]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    edits: Option<Vec<NonZeroUsize>>,
}

pub(crate) fn run(arguments: &RepairArguments) -> crate::Exit {
    if arguments.out.as_os_str() == "-" {
        return Err("the repaired export holds secrets and is never printed: give --out a file name".to_owned());
    }
    let (given, _skipped) = files::read(&arguments.files, &[]);
    let session = whyreplace::diagnose(given, None);
    let view = session.view(Options::default());
    files::require_usable(&view)?;
    let chosen: Vec<usize> = match &arguments.edits {
        Some(numbers) => numbers.iter().map(|number| number.get() - 1).collect(),
        None => view.repairs.iter().enumerate().filter(|(_, edit)| edit.lossless).map(|(place, _)| place).collect(),
    };
    print(&listing(&view.repairs, &chosen))?;
    files::write_new(&arguments.out, &session.repair(&chosen)?.into_bytes())?;

    let out = printable(&arguments.out.to_string_lossy());
    print(&match chosen.as_slice() {
        [] => format!("Wrote {out} with no edit. It holds the stack's secrets.\n"),
        _ => format!(
            "Wrote {out}. It holds the stack's secrets.\n\
             Keep the original as a backup, import this file with `pulumi stack import --file`, then preview.\n"
        ),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn listing(edits: &[Repair], chosen: &[usize]) -> String {
    let mut text = String::new();
    for (place, edit) in edits.iter().enumerate() {
        let mark = if chosen.contains(&place) { 'x' } else { ' ' };
        let warning = if edit.lossless { "" } else { " This loses information." };
        text += &format!("[{mark}] {}. {}{warning}\n", place + 1, terminal::inline(&edit.text));
    }
    if (0..edits.len()).any(|place| !chosen.contains(&place)) {
        text += "To choose other edits, list their numbers after --edits.\n";
    }
    text
}
