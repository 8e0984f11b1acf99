//! `esslc trace`.

use crate::blame::{Blame, Origin};
use crate::draw_args::TraceArgs;
use crate::failure::{Failure, Result};
use crate::listing::Listing;
use crate::output;
use crate::scene::Setup;
use crate::session::Session;
use esslc::exec::{Engine, Stepper};
use esslc::il::Storage;
use esslc::render::{Draw, RenderError};
use esslc::{Options, Shader, SourceLine, Stage};

impl TraceArgs {
    fn stage(&self) -> Stage {
        if self.pixel.is_some() { Stage::Fragment } else { Stage::Vertex }
    }

    fn stepper<'a>(&self, draw: &'a mut Draw) -> Result<Stepper<'a>> {
        Ok(match self.pixel {
            Some(pixel) => draw.trace_pixel(pixel)?,
            None => draw.trace_instance(self.vertex.unwrap_or(0), self.instance)?,
        })
    }
}

pub fn trace(args: &TraceArgs, session: &mut Session) -> Result<()> {
    let mut setup = Setup::load(&args.scene, session)?;
    if setup.passes.len() > 1 {
        return Err(Failure::Other(
            "only one fragment shader can be traced; give it --input instead of a chain".into(),
        ));
    }
    let (stage, input) = (args.stage(), setup.input.clone());
    let mut draw = setup.draw(0, Engine::Reference)?;
    let mut stepper = args.stepper(&mut draw)?;
    let program = setup.passes[0].program.clone();
    let shader = program.il(stage);
    let mut listing = Listing::new(shader, setup.passes[0].stages.unit(stage));
    listing.variables("inputs", Storage::Input, &stepper);
    let mut blame = Blame::new(shader);
    let ended = blame.follow(&mut stepper, |number, step| {
        if number <= args.steps {
            listing.step(number, step);
        }
    });
    if blame.steps > args.steps {
        let hidden = blame.steps - args.steps;
        listing.text += &format!("\n{hidden} more steps are not shown; --steps sets how many are\n");
    }
    match ended {
        Ok(()) if stepper.is_discarded() => listing.text += "\nthe fragment is discarded\n",
        Ok(()) => listing.variables("\noutputs", Storage::Output, &stepper),
        Err(_) => {}
    }
    if let Some(origin) = blame.first_used {
        listing.remark(origin.step, "  <-- not finite");
    }
    let mut text = listing.text;
    setup.input = input;
    let as_written = blame_as_written(args, &mut setup, session.options_for(shader.version()));
    text += &conclusion(shader, blame.first_used, as_written);
    output::print(output::escape_lines(&text).as_bytes())?;
    Ok(ended.map_err(|error| RenderError::Shade(stage, error))?)
}

/// The first NaN or infinity that the unoptimised shader uses, and its line. An optimised instruction may do
/// the work of several lines, of which it names one. `None` also if there is no source to compile again.
fn blame_as_written(args: &TraceArgs, setup: &mut Setup, options: &Options) -> Option<(Origin, SourceLine)> {
    let (stage, pass) = (args.stage(), &mut setup.passes[0]);
    let unit = pass.stages.unit(stage).filter(|unit| unit.shader.source_line(0).is_some())?;
    let mut as_written = options.clone();
    (as_written.optimize, as_written.flat) = (false, false);
    let shader = esslc::compile(stage, &[&unit.input.bytes], &as_written).value?;
    let mut pair = [&pass.stages.vertex.as_ref()?.shader, &pass.stages.fragment.as_ref()?.shader];
    pair[stage as usize] = &shader;
    pass.program = esslc::link(pair[0], pair[1], &[], options).value?;

    let mut draw = setup.draw(0, Engine::Reference).ok()?;
    let shader = setup.passes[0].program.il(stage);
    let mut blame = Blame::new(shader);
    // A run that is stopped has still shown what it used until then.
    let _ = blame.follow(&mut args.stepper(&mut draw).ok()?, |_, _| {});
    let origin = blame.first_used?;
    Some((origin, shader.source_line(origin.instruction)?))
}

fn conclusion(
    shader: &Shader,
    traced: Option<Origin>,
    mut as_written: Option<(Origin, SourceLine)>,
) -> String {
    let mut text = String::new();
    if let Some(Origin { step, instruction, kind }) = traced {
        let agreeing = as_written.take_if(|(_, line)| Some(*line) == shader.source_line(instruction));
        let line = agreeing.map(|(_, line)| format!(", on line {}", line.line)).unwrap_or_default();
        let instruction = shader.instruction_text(instruction);
        text += &format!("the first {kind} is made at step {step}{line}: {instruction}\n");
    }
    if let Some((Origin { kind, .. }, SourceLine { line, .. })) = as_written {
        text += &format!("in the source as written, the first {kind} is made on line {line}\n");
    }
    if text.is_empty() { text } else { format!("\n{text}") }
}
