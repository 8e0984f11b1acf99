//! What `render` tells of a draw that may not be as its author meant.

use crate::args::Cli;
use crate::parse;
use crate::session::Session;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory};
use esslc::render::{Draw, NonFinitePixels};
use std::ffi::OsStr;

const MOST_NAMES: usize = 24;

/// `pass` starts each note: it names the shader if there are several.
pub fn unset(draw: &Draw, pass: &str, is_preview: bool, session: &mut Session) {
    if let Some(names) = list(draw.unset_uniforms()) {
        let others = if is_preview { "" } else { ", and --preview fills the usual ones" };
        session.note(&format!("{pass}uniforms left unset, and so zero: {names}; --uniform sets one{others}"));
    }
    if let Some(names) = list(draw.unset_samplers()) {
        session.note(&format!(
            "{pass}samplers left unset, and so black: {names}; --texture sets one, and --preview gives a test picture"
        ));
    }
}

fn list<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let shown: Vec<_> = names.by_ref().take(MOST_NAMES).map(|name| format!("`{name}`")).collect();
    let rest = Some(names.count()).filter(|&count| count > 0).map(|count| format!(" and {count} more"));
    (!shown.is_empty()).then(|| shown.join(", ") + &rest.unwrap_or_default())
}

/// `number` is the pass's, if it is one of a chain.
pub fn non_finite(
    pixels: NonFinitePixels,
    pass: &str,
    number: Option<usize>,
    matches: &ArgMatches,
    session: &mut Session,
) {
    let ([x, y], count) = (pixels.first, pixels.count);
    let were = if count == 1 { "pixel was" } else { "pixels were" };
    let number = number.map(|number| format!(" --pass {number}")).unwrap_or_default();
    let command = trace_command(matches);
    session.note(&format!(
        "{pass}{count} {were} NaN or infinite; to trace the first: {command}{number} --pixel {x},{y}"
    ));
}

/// This run's command line with `trace` for `render`, and only the arguments that both take, quoted for a shell.
fn trace_command(matches: &ArgMatches) -> String {
    let mut grammar = Cli::command();
    grammar.build();
    let given = matches.subcommand_matches("render").expect("this is `render`");
    let [render, trace] =
        ["render", "trace"].map(|name| grammar.find_subcommand(name).expect("it is a command"));
    let mut words = Vec::new();
    for argument in
        trace.get_arguments().filter(|it| !matches!(it.get_long(), Some("depfile" | "depfile-target")))
    {
        let id = argument.get_id().as_str();
        let is_shared = render.get_arguments().any(|other| other.get_id() == id);
        if !is_shared || given.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let short = argument.get_short().map(|short| format!("-{short}"));
        let name = short.or_else(|| argument.get_long().map(|long| format!("--{long}")));
        let places = given.indices_of(id).into_iter().flatten();
        for (place, value) in places.zip(given.get_raw(id).into_iter().flatten()) {
            let is_like_option = matches!(value.as_encoded_bytes(), [b'-', _, ..]);
            let value = quoted(value);
            words.push((
                place,
                match &name {
                    Some(name) if !parse::takes_value(argument) => name.clone(),
                    Some(name) => format!("{name}{}{value}", if is_like_option { '=' } else { ' ' }),
                    None if is_like_option => format!("./{value}"),
                    None => value,
                },
            ));
        }
    }
    // The order of `-D` and `-U` matters, for one.
    words.sort();
    let program = quoted(&std::env::args_os().next().unwrap_or_else(|| "esslc".into()));
    words.into_iter().fold(program + " trace", |command, (_, word)| command + " " + &word)
}

fn quoted(word: &OsStr) -> String {
    shlex::try_quote(&word.to_string_lossy()).expect("an argument holds no NUL").into_owned()
}
