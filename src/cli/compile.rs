//! `esslc compile` and `esslc check`.

use crate::args::{CompileArgs, Emit, Files};
use crate::failure::{Failure, Result};
use crate::input::{Input, Kind, is_standard_stream};
use crate::session::Session;
use crate::{batch, diff, files, output};
use esslc::CompilerPass;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub fn check(files: &Files, session: &mut Session) -> Result<()> {
    batch::run(files, session, |_, input: &Input, session: &mut Session, _: &mut Vec<u8>| {
        match input.kind() {
            Kind::Source => {
                let outcome =
                    esslc::check_whole(input.stage(session)?, &[&input.bytes], input.options(session));
                input.accept(outcome, session)
            }
            Kind::Il => input.shader(None, session).map(drop),
            Kind::Program => input.program(session).map(drop),
        }
    })
}

pub fn compile(args: &CompileArgs, session: &mut Session) -> Result<()> {
    args.emit.require_single_shaders()?;
    args.emit.prepare(session);
    if args.annotate && args.emit != Emit::Il {
        return Err(Failure::Other("--annotate goes only with --emit il".into()));
    }
    let produce = |input: &Input, session: &mut Session, out: &mut Vec<u8>| {
        if let Some(pass) = args.print_after {
            return print_after(pass, input, session, out);
        } else if args.annotate {
            out.extend(input.shader(None, session)?.annotated_text(&[&input.bytes]).as_bytes());
            return Ok(());
        }
        args.emit.shader(input, session, out)
    };
    let Some(target) = files::named(args.output.as_deref()) else {
        if args.check {
            return Err(Failure::Other("--check needs -o to name the stored file or folder".into()));
        } else if !args.emit.is_text() {
            output::refuse_terminal()?;
            if args.files.paths.len() > 1 {
                return Err(output::needs_folder());
            }
        }
        let job = |_, input: &Input, session: &mut Session, out: &mut Vec<u8>| produce(input, session, out);
        return batch::run(&args.files, session, job);
    };

    let destinations = destinations(args, target)?;
    files::refuse_overwriting(&destinations, &args.files.paths)?;
    batch::run(
        &args.files,
        session,
        |index: usize, input: &Input, session: &mut Session, out: &mut Vec<u8>| {
            let mut bytes = Vec::new();
            produce(input, session, &mut bytes)?;
            if !args.check {
                return files::replace(&destinations[index], &bytes);
            }
            let Some(diff) = diff::with_stored(&destinations[index], &bytes, args.emit.is_text())? else {
                return Ok(());
            };
            out.extend(diff.as_bytes());
            Err(Failure::Shaders)
        },
    )
}

fn print_after(pass: CompilerPass, input: &Input, session: &mut Session, out: &mut Vec<u8>) -> Result<()> {
    if input.kind() != Kind::Source {
        return Err(Failure::Other(format!("{} is not GLSL, so no pass runs on it", input.name())));
    }
    let outcome = esslc::print_after(pass, input.stage(session)?, &[&input.bytes], input.options(session));
    out.extend(input.accept(outcome, session)?.as_bytes());
    Ok(())
}

/// The file for each input: `target` itself, or in that folder the input's name with one more extension.
fn destinations(args: &CompileArgs, target: &Path) -> Result<Vec<PathBuf>> {
    let inputs = &args.files.paths;
    if inputs.len() == 1 && !target.is_dir() && !files::ends_as_folder(target) {
        return Ok(vec![target.into()]);
    }
    let extension = if args.print_after.is_some() { "ssa" } else { args.emit.extension() };
    let mut sources = HashMap::new();
    let mut destinations = Vec::with_capacity(inputs.len());
    for input in inputs {
        let name = input.file_name().filter(|_| !is_standard_stream(input));
        let mut name = name.unwrap_or("stdin".as_ref()).to_owned();
        name.push(format!(".{extension}"));
        let destination = target.join(&name);
        // On these systems, names that differ only in case are usually one file.
        if cfg!(any(windows, target_os = "macos")) {
            name.make_ascii_lowercase();
        }
        if let Some(other) = sources.insert(name, input) {
            let (first, second, both) = (other.display(), input.display(), destination.display());
            return Err(Failure::Other(format!("{first} and {second} would both be written to {both}")));
        }
        destinations.push(destination);
    }
    if !args.check {
        files::make_folder(target)?;
    }
    Ok(destinations)
}
