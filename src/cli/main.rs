//! The `esslc` command: arguments, files and the terminal. It uses only the library's public API.

// All text goes through `output`, which keeps it from acting on the terminal.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod args;
mod back_ends;
mod batch;
mod blame;
mod compile;
mod dependence;
mod depfile;
mod diff;
mod draw_args;
mod emit;
mod failure;
mod files;
mod folders;
mod includes;
mod input;
mod jpeg;
mod link;
mod listing;
mod main_image;
mod manual;
mod naming;
mod notes;
mod output;
mod parse;
mod passes;
mod picture;
mod render;
mod scene;
mod session;
mod settings;
mod stages;
mod stored;
mod threads;
mod tokens;
mod trace;
mod walk;

use args::{Cli, Command};
use clap::{ArgMatches, CommandFactory};
use failure::{Failure, Result};
use session::Session;
use std::process::ExitCode;

fn main() -> ExitCode {
    let matches = parse::matches();
    let Cli { command, settings } = parse::command_line(&matches);
    let mut session = Session::new(&settings);
    let result = session.prepare(&settings, &matches).and_then(|()| run(command, &matches, &mut session));
    let result = result.and_then(|()| depfile::write(&mut session));
    session.settle(result);
    session.flush();
    ExitCode::from(session.status)
}

fn run(command: Command, matches: &ArgMatches, session: &mut Session) -> Result<()> {
    match command {
        Command::Compile(args) => compile::compile(&args, session),
        Command::Check(args) => compile::check(&args, session),
        Command::Link(args) => link::link(&args, session),
        Command::Render(args) => render::render(&args, matches, session),
        Command::Trace(_) | Command::Completions { .. } | Command::Man if session.depfile.is_some() => {
            Err(Failure::Other("--depfile goes only with compile, check, link and render".into()))
        }
        Command::Trace(args) => trace::trace(&args, session),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "esslc", &mut script);
            output::print(&script)
        }
        Command::Man => output::print(&manual::page()),
    }
}
