//! `esslc man`.

use crate::args::{AFTER_HELP, Cli};
use clap::CommandFactory;
use std::io::Write;

/// One page: the command as a whole, then each subcommand's own options.
pub fn page() -> Vec<u8> {
    let mut page = Vec::new();
    let mut write = || -> std::io::Result<()> {
        let whole = clap_mangen::Man::new(Cli::command());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        whole.render_options_section(&mut page)?;
        for command in Cli::command().get_subcommands() {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            let mut options = Vec::new();
            clap_mangen::Man::new(command.clone().disable_help_flag(true))
                .render_options_section(&mut options)?;
            let options = String::from_utf8_lossy(&options).replace(".SH OPTIONS\n", "");
            writeln!(page, ".SH \"esslc {name}\"\n{about}.\n{}", options.trim_end())?;
        }
        writeln!(page, ".SH NOTES\n.nf\n{}\n.fi", AFTER_HELP.replace('-', "\\-"))
    };
    write().expect("vectors can be written to");
    page
}
