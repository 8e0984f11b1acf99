//! `esslc link`.

use crate::args::LinkArgs;
use crate::failure::Result;
use crate::session::Session;
use crate::stages::{LinkState, Stages};
use crate::{files, output};
use esslc::FeedbackMode;
use std::path::PathBuf;

pub fn link(args: &LinkArgs, session: &mut Session) -> Result<()> {
    args.emit.require_programs()?;
    let target = files::named(args.output.as_deref());
    let folder = target.filter(|_| args.emit.is_per_stage());
    let destinations: Vec<PathBuf> = match folder {
        Some(folder) => ["vertex", "fragment"]
            .map(|stage| folder.join(stage).with_extension(args.emit.extension()))
            .into(),
        None => target.into_iter().map(PathBuf::from).collect(),
    };
    match target {
        Some(_) => files::refuse_overwriting(&destinations, &args.paths)?,
        None if args.emit.is_text() => {}
        None if args.emit.is_per_stage() => return Err(output::needs_folder()),
        None => output::refuse_terminal()?,
    }
    args.emit.prepare(session);
    let bindings: Vec<(&str, u32)> = args.bind.iter().map(|(name, index)| (name.as_str(), *index)).collect();
    let stages = Stages::load(&args.paths, session)?;
    let mode = if args.separate { FeedbackMode::Separate } else { FeedbackMode::Interleaved };
    let feedback = (!args.feedback.is_empty()).then_some((mode, &args.feedback[..]));
    let program = stages.link(LinkState { bindings: &bindings, feedback }, session)?;
    let results = args.emit.program(&program, &stages, session)?;
    session.flush();
    if target.is_none() {
        return output::print(&results.concat());
    }
    folder.map_or(Ok(()), files::make_folder)?;
    destinations.iter().zip(results).try_for_each(|(path, bytes)| files::replace(path, &bytes))
}
