//! `paledot man` and `paledot completions`, which are both generated from the definitions in `cli`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::host::cli::Cli;

pub(crate) fn completions(shell: Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "paledot", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints one manual page, with a section for each subcommand.
pub(crate) fn man() -> anyhow::Result<()> {
    let (mut program, mut out) =
        (Cli::command().disable_help_subcommand(true), io::stdout().lock());
    program.build();
    let page = Man::new(program.clone());
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    page.render_synopsis_section(&mut out)?;
    page.render_options_section(&mut out)?;
    for command in program.get_subcommands() {
        let (page, mut options) = (Man::new(command.clone()), Vec::new());
        page.render_options_section(&mut options)?;
        let about = command.get_about().unwrap_or_default();
        let heading = format!(".SH \"PALEDOT {}\"\n{about}", command.get_name().to_uppercase());
        out.write_all(String::from_utf8(options)?.replace(".SH OPTIONS", &heading).as_bytes())?;
    }
    let examples = program.get_after_help().unwrap_or_default().to_string();
    Ok(writeln!(
        out,
        ".SH EXAMPLES\n.nf{}\n.fi",
        examples.trim_start_matches("Examples:").replace('-', "\\-")
    )?)
}
