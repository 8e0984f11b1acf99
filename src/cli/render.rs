//! `esslc render`.

use crate::draw_args::RenderArgs;
use crate::failure::Result;
use crate::scene::Setup;
use crate::session::Session;
use crate::{files, notes, output, picture, threads};
use clap::ArgMatches;
use esslc::exec::Engine;
use esslc::render::{Draw, Image, NonFinitePixels, Painter, RenderError};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::sync::Once;
use std::time::Duration;

/// Smaller pictures are painted sooner than threads can be started.
const PIXELS_PER_THREAD: usize = 4096;
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

pub fn render(args: &RenderArgs, matches: &ArgMatches, session: &mut Session) -> Result<()> {
    let target = files::named(Some(&args.output));
    if target.is_none() {
        output::require_no_file(false, session)?;
        output::refuse_terminal()?;
    }
    let mut setup = Setup::load(&args.scene, session)?;
    target.map_or(Ok(()), files::require_writable)?;
    let (mut workers, mut bytes, passes) = (None, Vec::new(), setup.passes.len());
    for pass in 0..passes {
        let mut draw = setup.draw(pass, if args.reference { Engine::Reference } else { Engine::Simd })?;
        session.will_write(target.as_slice(), &setup.files)?;
        let name = if passes > 1 { format!("{}: ", setup.passes[pass].name()) } else { String::new() };
        notes::unset(&draw, &name, args.scene.preview, session);
        let mut image = draw.blank_image();
        let workers = workers.get_or_insert_with(|| Workers::new(args, passes, &image));
        let is_last = pass + 1 == passes;
        let mut non_finite = None;
        for _ in u32::from(is_last)..args.repeat.get() {
            non_finite = workers.paint(&mut draw, &mut image, &|_, _| {})?;
        }
        if is_last {
            (bytes, non_finite) =
                picture::encode(image.size(), |painted| workers.paint(&mut draw, &mut image, painted))?;
        }
        if let Some(pixels) = non_finite {
            notes::non_finite(pixels, &name, (passes > 1).then_some(pass + 1), matches, session);
        }
        setup.input = Some(image);
    }
    drop(workers);
    target.map_or_else(|| output::print(&bytes), |target| files::replace(target, &bytes))
}

/// The threads that paint, and their progress.
struct Workers {
    pool: Option<rayon::ThreadPool>,
    frames: u64,
    progress: ProgressBar,
    shown: Once,
}

impl Workers {
    fn new(args: &RenderArgs, passes: usize, image: &Image) -> Workers {
        let useful = (image.rgba().len() / 4 / PIXELS_PER_THREAD).min(image.size()[1] as usize);
        let pool = threads::pool(args.jobs, useful);
        let frames = passes as u64 * u64::from(args.repeat.get());
        Workers { pool, frames, progress: ProgressBar::hidden(), shown: Once::new() }
    }

    /// Does one whole draw, and hands each band to `done` with its index from the top.
    fn paint<'i>(
        &self,
        draw: &mut Draw,
        image: &'i mut Image,
        done: &(dyn Fn(usize, &'i [u8]) + Sync),
    ) -> Result<Option<NonFinitePixels>> {
        let frame = draw.start_frame()?;
        let mut bands = frame.bands(image).enumerate();
        let all_bands = self.frames * bands.len() as u64;
        let paint = |painter: &mut Painter<'_>, (index, band)| {
            done(index, painter.paint(band)?);
            self.advance(all_bands);
            Ok::<(), RenderError>(())
        };
        let painted = match &self.pool {
            Some(pool) => pool.install(|| bands.par_bridge().try_for_each_init(|| frame.painter(), paint)),
            None => {
                let mut painter = frame.painter();
                bands.try_for_each(|band| paint(&mut painter, band))
            }
        };
        painted?;
        Ok(frame.non_finite())
    }

    /// The bar appears once drawing has taken a while, and only on a terminal.
    fn advance(&self, all_bands: u64) {
        self.progress.inc(1);
        if self.progress.elapsed() > PROGRESS_DELAY {
            self.shown.call_once(|| {
                let style = ProgressStyle::with_template("drawing {wide_bar} {percent:>3}%, {eta} left");
                self.progress.set_style(style.expect("the template is valid"));
                self.progress.set_length(all_bands);
                self.progress.set_draw_target(ProgressDrawTarget::stderr());
            });
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}
