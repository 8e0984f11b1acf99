//! `esslc link`.

use crate::args::{Emit, LinkArgs};
use crate::failure::Result;
use crate::session::Session;
use crate::stages::{LinkState, Stages};
use crate::{emit, files, output, stored};
use esslc::FeedbackMode;
use std::path::PathBuf;

pub fn link(args: &LinkArgs, session: &mut Session) -> Result<()> {
    let emit = args.emit.unwrap_or(Emit::Il);
    emit.require_programs()?;
    let target = files::named(args.output.as_deref());
    let folder = target.filter(|_| emit.is_per_stage());
    let destinations: Vec<PathBuf> = match folder {
        Some(folder) => {
            ["vertex", "fragment"].map(|stage| folder.join(stage).with_extension(emit.extension())).into()
        }
        None => target.into_iter().map(PathBuf::from).collect(),
    };
    if target.is_none() {
        output::require_no_file(args.check, session)?;
    }
    match target {
        Some(target) if args.emit.is_none() => emit::warn_of_misnaming(target, session)?,
        Some(_) => {}
        None if emit.is_text() => {}
        None if emit.is_per_stage() => return Err(output::needs_folder()),
        None => output::refuse_terminal()?,
    }
    emit.prepare(session);
    let stages = Stages::load(&args.paths, session)?;
    session.will_write(&destinations, &args.paths)?;
    let bindings: Vec<(&str, u32)> = args.bind.iter().map(|(name, index)| (name.as_str(), *index)).collect();
    let mode = if args.separate { FeedbackMode::Separate } else { FeedbackMode::Interleaved };
    let feedback = (!args.feedback.is_empty()).then_some((mode, &args.feedback[..]));
    let program = stages.link(LinkState { bindings: &bindings, feedback }, session)?;
    let results = emit.program(&program, &stages, session)?;
    session.flush();
    if target.is_none() {
        return output::print(&results.concat());
    }
    if args.check {
        let mut diffs = Vec::new();
        for (path, bytes) in destinations.iter().zip(results) {
            session.settle(stored::compare(path, &bytes, emit.is_text(), &mut diffs));
        }
        return output::print(&diffs);
    }
    folder.map_or(Ok(()), files::make_folder)?;
    destinations.iter().zip(results).try_for_each(|(path, bytes)| files::replace(path, &bytes))
}
