//! `esslc trace`.

use crate::blame::{Check, Faults, Origin};
use crate::dependence::{Cause, Computed, Dependence};
use crate::draw_args::TraceArgs;
use crate::failure::{Failure, Result};
use crate::listing::{Listing, line_name};
use crate::output;
use crate::scene::Setup;
use crate::session::Session;
use esslc::exec::{Engine, Stepper};
use esslc::il::Storage;
use esslc::render::{Draw, RenderError};
use esslc::{DomainFault, Program, Shader, Stage};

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

    /// The index of the pass to trace.
    fn pass(&self, passes: usize) -> Result<usize> {
        match self.pass.map(usize::from) {
            None if passes == 1 => Ok(0),
            Some(number) if number <= passes => Ok(number - 1),
            Some(number) => Err(Failure::Other(format!("there is no pass {number}: the chain has {passes}"))),
            None => Err(Failure::Other(
                "only one fragment shader can be traced; say which of the chain with --pass".into(),
            )),
        }
    }

    /// Runs the subject again, for the causes that it uses. A run that is stopped has still shown those until then.
    fn used<C: Cause>(&self, draw: &mut Draw, shader: &Shader, judge: &dyn Fn(&Computed) -> C) -> C {
        let mut dependence = Dependence::new(shader, judge);
        let _ = self.stepper(draw).map(|mut stepper| dependence.follow(&mut stepper, |_, _| {}));
        dependence.used
    }

    /// A line for each place where the subject uses the result of a built-in outside its domain.
    fn faults(&self, draw: &mut Draw, shader: &Shader, check: Check) -> String {
        let mut text = String::new();
        for fault in self.used(draw, shader, &|computed| Faults::of(shader, check, computed)).all() {
            let place = fault.line.map(|line| format!("on {}", line_name(shader, line)));
            text +=
                &format!("{}, {}\n", place.unwrap_or_else(|| format!("at step {}", fault.step)), fault.what);
        }
        text
    }
}

pub fn trace(args: &TraceArgs, session: &mut Session) -> Result<()> {
    let mut setup = Setup::load(&args.scene, session)?;
    let (stage, pass) = (args.stage(), args.pass(setup.passes.len())?);
    for earlier in 0..pass {
        setup.input = Some(setup.draw(earlier, Engine::Simd)?.render()?);
    }
    setup.keep_only(pass);
    let input = setup.input.clone();
    let mut draw = setup.draw(0, Engine::Reference)?;
    let mut stepper = args.stepper(&mut draw)?;
    let program = setup.passes[0].program.clone();
    let shader = program.il(stage);
    let mut listing = Listing::new(shader, setup.passes[0].stages.unit(stage));
    listing.variables("inputs", Storage::Input, &stepper);
    let mut blame = Dependence::new(shader, &Origin::of);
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
    if let Some(origin) = blame.used {
        listing.remark(origin.step, "  <-- not finite");
    }
    let mut text = listing.text;
    setup.input = input;
    let (faults, origin) = match as_written(stage, &mut setup, session) {
        Some((mut draw, program)) => {
            let shader = program.il(stage);
            let origin = args.used(&mut draw, shader, &Origin::of);
            let line = origin.and_then(|origin| shader.source_line(origin.instruction));
            (
                args.faults(&mut draw, shader, DomainFault::at_probe),
                origin.zip(line.map(|line| line_name(shader, line))),
            )
        }
        None => (args.faults(&mut draw, shader, DomainFault::at_opcode), None),
    };
    let conclusion = faults + &non_finite(shader, blame.used, origin);
    if !conclusion.is_empty() {
        text += &format!("\n{conclusion}");
    }
    output::print(output::escape_lines(&text).as_bytes())?;
    Ok(ended.map_err(|error| RenderError::Shade(stage, error))?)
}

/// The draw again, with the stage unoptimised and with probes. An optimised instruction may do the work of several
/// lines, of which it names one. `None` if there is no source, or if it fits the limits only when optimised.
fn as_written(stage: Stage, setup: &mut Setup, session: &mut Session) -> Option<(Draw, Program)> {
    let pass = &mut setup.passes[0];
    let unit = pass.stages.unit(stage).filter(|unit| unit.shader.source_line(0).is_some())?;
    let compiled = unit.input.with_source(stage, session, |source, options| {
        let mut options = options.clone();
        (options.optimize, options.flat, options.probe_domains) = (false, false, true);
        source.compile(stage, &options)
    });
    let shader = compiled.value?;
    let mut pair = [&pass.stages.vertex.as_ref()?.shader, &pass.stages.fragment.as_ref()?.shader];
    pair[stage as usize] = &shader;
    let program = esslc::link(pair[0], pair[1], &[], session.options_for(shader.version())).value?;
    pass.program = program.clone();
    Some((setup.draw(0, Engine::Reference).ok()?, program))
}

/// What the traced run, and the run as written with its line's name, say of the first NaN or infinity that they use.
fn non_finite(shader: &Shader, traced: Option<Origin>, mut as_written: Option<(Origin, String)>) -> String {
    let mut text = String::new();
    if let Some(Origin { step, instruction, kind }) = traced {
        let own_line = shader.source_line(instruction).map(|line| line_name(shader, line));
        let agreeing = as_written.take_if(|(_, line)| Some(&*line) == own_line.as_ref());
        let line = agreeing.map(|(_, line)| format!(", on {line}")).unwrap_or_default();
        let instruction = shader.instruction_text(instruction);
        text += &format!("the first {kind} is made at step {step}{line}: {instruction}\n");
    }
    if let Some((Origin { kind, .. }, line)) = as_written {
        text += &format!("in the source as written, the first {kind} is made on {line}\n");
    }
    text
}
