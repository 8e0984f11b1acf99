//! `esslc compile` and `esslc check`.

use crate::args::{CompileArgs, Emit, Files};
use crate::depfile::Rule;
use crate::failure::{Failure, Result};
use crate::folders::Shaders;
use crate::input::{Input, Kind};
use crate::session::Session;
use crate::{batch, emit, files, output, stored};
use esslc::CompilerPass;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub fn check(args: &Files, session: &mut Session) -> Result<()> {
    let shaders = Shaders::find(&args.paths, None, session)?;
    batch::read_each(&shaders.paths, args.jobs, session, |_, input, session, _| match input.kind() {
        Kind::Source => {
            let stage = input.stage(session)?;
            let outcome =
                input.with_source(stage, session, |source, options| source.check_whole(stage, options));
            input.accept(outcome, session)
        }
        Kind::Il => input.shader(None, session).map(drop),
        Kind::Program => input.program(session).map(drop),
    })?;
    session.will_write(&[] as &[&Path], &shaders.paths)
}

pub fn compile(args: &CompileArgs, session: &mut Session) -> Result<()> {
    let emit = args.emit();
    emit.require_single_shaders()?;
    emit.prepare(session);
    if args.annotate && !matches!(emit, Emit::Il | Emit::Review) {
        return Err(Failure::Other("--annotate goes only with --emit il or review".into()));
    }
    let target = files::named(args.output.as_deref());
    let shaders = Shaders::find(&args.files.paths, target, session)?;
    match target {
        Some(target) => store(args, &shaders, target, session),
        None => print(args, &shaders, session),
    }
}

fn print(args: &CompileArgs, shaders: &Shaders, session: &mut Session) -> Result<()> {
    output::require_no_file(args.check, session)?;
    if !args.emit().is_text() {
        output::refuse_terminal()?;
        if shaders.paths.len() > 1 {
            return Err(output::needs_folder());
        }
    }
    batch::read_each(&shaders.paths, args.files.jobs, session, |_, input, session, out| {
        // A stored file is named for its shader, and must not depend on how the path to that was spelt.
        if args.emit() == Emit::Stats {
            out.extend(emit::named_stats(&input.name(), &input.shader(None, session)?));
            return Ok(());
        }
        produce(args, input, session, out)
    })?;
    session.will_write(&[] as &[&Path], &shaders.paths)
}

/// What was made of one shader, and from which other files.
struct Product {
    bytes: Option<Vec<u8>>,
    included: Vec<PathBuf>,
}

/// Nothing is written until all is compiled, since any shader may include the file that another's result is for.
fn store(args: &CompileArgs, shaders: &Shaders, target: &Path, session: &mut Session) -> Result<()> {
    let extension = if args.print_after.is_some() { "ssa" } else { args.emit().extension() };
    let destinations = if stored::is_folder(target, shaders) {
        let destinations = stored::destinations(shaders, target, extension)?;
        if !args.check {
            files::make_folder(target)?;
        }
        destinations
    } else {
        if args.is_il_by_default() {
            emit::warn_of_misnaming(target, session)?;
        }
        vec![target.into()]
    };

    let products: Vec<OnceLock<Product>> = destinations.iter().map(|_| OnceLock::new()).collect();
    batch::read_each(&shaders.paths, args.files.jobs, session, |index, input, session, _| {
        let (mut bytes, earlier) = (Vec::new(), session.included.len());
        let result = produce(args, input, session, &mut bytes);
        let included = session.included.split_off(earlier);
        products[index].get_or_init(|| Product { bytes: result.is_ok().then_some(bytes), included });
        result
    })?;
    let rules = destinations.iter().zip(&shaders.paths).zip(&products).map(|((output, input), product)| {
        let included = product.get().into_iter().flat_map(|product| &product.included);
        Rule { outputs: vec![output.clone()], inputs: [input].into_iter().chain(included).cloned().collect() }
    });
    session.will_follow(rules.collect())?;

    batch::each(destinations.len(), args.files.jobs, session, |index, _: &mut (), _, out| {
        let Some(Product { bytes: Some(bytes), .. }) = products[index].get() else { return Ok(()) };
        let destination = &destinations[index];
        if args.check {
            return stored::compare(destination, bytes, args.emit().is_text(), out);
        }
        destination.parent().filter(|_| shaders.has_folder()).map_or(Ok(()), files::make_folder)?;
        files::replace(destination, bytes)
    })?;
    // A list of files may be only some of those that are stored.
    if args.check && shaders.has_folder() {
        let orphans = stored::orphans(target, extension, session)?;
        if !orphans.is_empty() {
            session.settle(Err(Failure::Shaders));
        }
        output::print(orphans.as_bytes())?;
    }
    Ok(())
}

/// Appends the result for one file, or nothing if that fails.
fn produce(args: &CompileArgs, input: &Input, session: &mut Session, out: &mut Vec<u8>) -> Result<()> {
    if let Some(pass) = args.print_after {
        out.extend(print_after(pass, input, session)?.as_bytes());
    } else if args.annotate {
        let (shader, sources) = (input.shader(None, session)?, [&input.bytes]);
        let text = match args.emit() {
            Emit::Review => shader.annotated_review_text(&sources),
            _ => shader.annotated_text(&sources),
        };
        out.extend(text.as_bytes());
    } else {
        args.emit().shader(input, session, out)?;
    }
    Ok(())
}

fn print_after(pass: CompilerPass, input: &Input, session: &mut Session) -> Result<String> {
    if input.kind() != Kind::Source {
        return Err(Failure::Other(format!("{} is not GLSL, so no pass runs on it", input.name())));
    }
    let stage = input.stage(session)?;
    let outcome =
        input.with_source(stage, session, |source, options| source.print_after(pass, stage, options));
    input.accept(outcome, session)
}
