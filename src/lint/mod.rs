//! Warnings of what is legal, but differs between devices. `docs/lint.md` has the rules.
//!
//! One walk runs the typed tree as a pixel would, into each call and down both sides of each branch. In place of each
//! scalar it has a [`Cell`], which holds what is known of it. Wherever that is in doubt, the walk says nothing.

mod branch;
mod call;
mod cell;
mod divergence;
mod domains;
mod expression;
mod loops;
mod meeting;
mod memory;
mod number;
mod operation;
mod outputs;
mod part_name;
mod place;
mod unset;

use crate::check::tree::{FunctionId, Unit};
use crate::diagnostic::{Code, Diagnostic, Log, Span};
use crate::stack;
use cell::{Cell, Mixtures, Time};
use divergence::Flow;
use memory::Memory;
use rustc_hash::FxHashSet;
use std::ops::Range;

struct Walker<'a, 'b> {
    unit: &'b Unit<'a>,
    log: &'b mut Log,
    memory: Memory,
    mixtures: Mixtures,
    /// Some path leads to the statement being walked.
    is_reached: bool,
    flow: Flow,
    /// How often a condition has been tested, or paths have met.
    clock: Time,
    /// When the last condition was tested that must have gone one way for the walk to be here.
    guard: Time,
    /// A call that the walk is in has compared a value with an end of its range, so a path may have only that end.
    has_tested_end: bool,
    /// The calls that the walk is in, the innermost last.
    calls: Vec<call::Call>,
    /// The loops that the walk is in, the innermost last.
    loops: Vec<loops::Exits>,
    /// The walk is only finding out what a loop's trip changes.
    is_rehearsal: bool,
    /// What has been warned of: a code, and a place or a cause.
    said: FxHashSet<(&'static str, Range<usize>)>,
}

/// Lints what `main` can reach, or every function if there is no `main`.
pub(crate) fn lint(unit: &Unit, log: &mut Log) {
    let mut walker = Walker {
        unit,
        log,
        memory: Memory::new(unit),
        mixtures: Mixtures::default(),
        is_reached: true,
        flow: Flow::default(),
        clock: 0,
        guard: 0,
        has_tested_end: false,
        calls: Vec::new(),
        loops: Vec::new(),
        is_rehearsal: false,
        said: FxHashSet::default(),
    };
    stack::with_depth(unit.depth, || walker.shader());
    if walker.memory.is_spent() {
        let message = "the shader is too large, with its calls and loops followed, to lint to its end";
        log.report(Diagnostic::warning(Code::LimitExceeded, message));
    }
}

impl Walker<'_, '_> {
    fn shader(&mut self) {
        for call in self.unit.folded_calls {
            self.value(call);
        }
        self.statements(self.unit.initializers);
        match self.unit.main {
            Some(main) => {
                self.run(main, Vec::new());
                self.check_outputs(main);
            }
            None => (0..self.unit.functions.len() as u32).for_each(|id| self.run_alone(FunctionId(id))),
        }
    }

    fn tick(&mut self) -> Time {
        self.clock += 1;
        self.clock
    }

    /// Whether what the walk finds now is true of the shader.
    fn is_in_earnest(&self) -> bool {
        self.is_reached && !self.is_rehearsal && !self.memory.is_spent()
    }

    /// Whether a warning is due that has not been given for any of these places or causes. It then counts as given.
    fn is_news(&mut self, code: Code, subjects: &[Span]) -> bool {
        let keys = subjects.iter().map(|span| (code.text(), span.range()));
        let is_news = self.is_in_earnest() && !keys.clone().any(|key| self.said.contains(&key));
        if is_news {
            self.said.extend(keys);
        }
        is_news
    }

    /// What arithmetic makes of these cells, but for its number.
    fn compute<'c>(&mut self, cells: impl IntoIterator<Item = &'c Cell> + Clone) -> Cell {
        let before = self.mixtures.count();
        let cell = self.mixtures.compute(cells);
        self.memory.spend((self.mixtures.count() - before) * memory::KEEPING);
        cell
    }

    /// So many scalars, each as `like` is but for its value, of which nothing is known.
    fn unknown(&mut self, count: usize, like: Cell) -> Vec<Cell> {
        (0..count).map(|_| Cell { number: self.memory.fresh(number::Interval::ANY), ..like }).collect()
    }
}
