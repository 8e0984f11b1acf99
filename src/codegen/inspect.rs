//! Looks at each routine between the passes: verifies it in debug builds, and prints it on request.

use super::LineOf;
use super::allocate::{Allocation, Location};
use super::ssa::{Graph, Listing, NodeId, Progress, verify};
use crate::Diagnostic;
use crate::check::tree::Unit;
use crate::il::Mask;

/// A step of the code generator, after which [`print_after`](crate::print_after) can show its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CompilerPass {
    name: &'static str,
    /// What holds once it has run.
    progress: Progress,
}

impl CompilerPass {
    pub(super) const LOWER: CompilerPass = CompilerPass { name: "lower", progress: Progress::Scattered };
    pub(super) const PRUNE: CompilerPass = CompilerPass { name: "prune", progress: Progress::Scattered };
    pub(super) const FUSE: CompilerPass = CompilerPass { name: "fuse", progress: Progress::Scattered };
    pub(super) const REGROUP: CompilerPass = CompilerPass { name: "regroup", progress: Progress::Scattered };
    pub(super) const GATHER: CompilerPass = CompilerPass { name: "gather", progress: Progress::Gathered };
    pub(super) const HOIST: CompilerPass = CompilerPass { name: "hoist", progress: Progress::Gathered };
    pub(super) const ALLOCATE: CompilerPass = CompilerPass { name: "allocate", progress: Progress::Gathered };

    /// Every pass, in the order that they run.
    pub const ALL: &[CompilerPass] = &[
        CompilerPass::LOWER,
        CompilerPass::PRUNE,
        CompilerPass::FUSE,
        CompilerPass::REGROUP,
        CompilerPass::GATHER,
        CompilerPass::HOIST,
        CompilerPass::ALLOCATE,
    ];

    /// Its name, as `--print-after` takes it.
    pub fn name(self) -> &'static str {
        self.name
    }
}

pub(super) struct Inspector<'a> {
    unit: &'a Unit<'a>,
    /// The pass to print after, if any.
    wanted: Option<(CompilerPass, LineOf<'a>)>,
    pub printed: String,
}

impl<'a> Inspector<'a> {
    pub fn new(unit: &'a Unit<'a>, wanted: Option<(CompilerPass, LineOf<'a>)>) -> Inspector<'a> {
        Inspector { unit, wanted, printed: String::new() }
    }

    pub fn start_routine(&mut self, name: &str) {
        if self.wanted.is_some() {
            self.printed.extend([name, ":\n"]);
        }
    }

    /// Each node is printed with the line of the source text that it came from.
    #[inline]
    pub fn after(&mut self, pass: CompilerPass, graph: &Graph) -> Result<(), Diagnostic> {
        if let Some((_, line_of)) = self.wanted.filter(|&(wanted, _)| wanted == pass) {
            self.print(graph, &|id| Some(format!("line {}", line_of(graph[id].offset).line)));
        }
        if cfg!(debug_assertions) {
            let blame = |fault| Diagnostic::internal(&format!("after the pass `{}`, {fault}", pass.name));
            verify(graph, pass.progress).map_err(blame)?;
        }
        Ok(())
    }

    /// Each node is printed with the register and the components that it got. The graph itself has not changed.
    #[inline]
    pub fn after_allocation(&mut self, graph: &Graph, allocation: &Allocation) {
        if matches!(self.wanted, Some((wanted, _)) if wanted == CompilerPass::ALLOCATE) {
            self.print(graph, &|id| {
                let Location { register, components } = allocation.get(id)?;
                let letters = graph[id].mask.iter().map(|lane| Mask::only(components.of(lane)).to_string());
                Some(format!(
                    "{}{}.{}",
                    char::from(register.file.letter()),
                    register.index,
                    String::from_iter(letters)
                ))
            });
        }
    }

    #[cold]
    fn print(&mut self, graph: &Graph, comment: &dyn Fn(NodeId) -> Option<String>) {
        let functions = self.unit.functions;
        self.printed += &Listing { graph, function_name: &|id| functions[id].name, comment }.to_string();
    }
}
