//! Reads the process's arguments by the grammar in `args`, where the command's name may come late or not at all.

use crate::args::Cli;
use crate::output;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use std::ffi::OsString;

pub fn matches() -> ArgMatches {
    let mut command = Cli::command();
    let mut words: Vec<OsString> = std::env::args_os().collect();
    put_subcommand_first(&command, &mut words);
    command.try_get_matches_from_mut(words).unwrap_or_else(|error| exit(&error))
}

pub fn command_line(matches: &ArgMatches) -> Cli {
    Cli::from_arg_matches(matches).unwrap_or_else(|error| exit(&error))
}

/// Prints the help or the version that was asked for, or else the mistake, which may quote any argument.
fn exit(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit()
    }
    output::print_messages(&output::escape_lines(&error.render().to_string()));
    std::process::exit(error.exit_code())
}

fn is_option(word: &OsString) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', _, ..])
}

pub fn takes_value(option: &clap::Arg) -> bool {
    option.get_action().takes_values() && option.get_num_args().is_none_or(|count| count.takes_values())
}

/// The first operand names the command, or else is a file for `compile`.
fn put_subcommand_first(command: &clap::Command, words: &mut Vec<OsString>) {
    let takes_next_word = |word: &OsString| {
        let options = command.get_subcommands().chain([command]).flat_map(clap::Command::get_arguments);
        options.filter(|option| takes_value(option)).any(|option| {
            option.get_long().is_some_and(|long| *word == *format!("--{long}"))
                || option.get_short().is_some_and(|short| *word == *format!("-{short}"))
        })
    };
    let mut index = 1;
    while let Some(option) = words.get(index).filter(|word| is_option(word) && *word != "--") {
        index += 1 + usize::from(takes_next_word(option));
    }
    match words.get(index) {
        Some(word) if word == "help" || command.find_subcommand(word).is_some() => {
            words[1..=index].rotate_right(1)
        }
        Some(_) => words.insert(1, "compile".into()),
        None => {}
    }
}
