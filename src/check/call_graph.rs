//! The checks that need every function: for recursion, for missing bodies and for depth.

use super::Checker;
use super::functions::Call;
use super::tree::FunctionId;
use crate::diagnostic::{Code, Diagnostic, Span};
use bumpalo::collections::Vec as ArenaVec;

/// How far the search of the call graph has got with a function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    /// On the path from the root, so a call of it is recursive.
    Open,
    /// Finished, with its depth counted through its calls.
    Done(u32),
}

impl Checker<'_, '_> {
    /// Reports recursion and missing bodies, and bounds the depth of the shader with its calls inlined.
    pub(super) fn check_calls(&mut self) -> u32 {
        let visits = self.arena.alloc_slice_fill_copy(self.functions.list.len(), Visit::NotYet);
        let main = self.functions.main.map(|main| (main, Span::default()));
        let roots = self.arena.alloc_slice_copy(&self.functions.calls);
        let mut depth = self.functions.initializer_depth;
        for &call in &*roots {
            depth = depth.max(self.functions.initializer_depth + self.visit(call, visits, true));
        }
        if let Some(call) = main {
            depth = depth.max(self.visit(call, visits, true));
        }
        if !self.out_of_range.is_empty() {
            self.report_out_of_range(|id| visits[id] != Visit::NotYet);
        }
        // What `main` does not reach comes last. It must not recurse either, but it may lack a body.
        for id in (0..visits.len() as u32).map(FunctionId) {
            if visits[id] == Visit::NotYet {
                depth = depth.max(self.visit((id, Span::default()), visits, false));
            }
        }
        depth
    }

    /// Searches depth first from one call, without recursing itself, and gives that call's depth.
    fn visit(&mut self, root: Call, visits: &mut [Visit], is_reachable: bool) -> u32 {
        // Each open function, the calls that it has yet to follow, and its deepest callee so far.
        let mut path: ArenaVec<(FunctionId, &[Call], u32)> = ArenaVec::with_capacity_in(4, self.arena);
        let mut next = Some(root);
        loop {
            let depth = match next {
                Some((id, span)) => {
                    let function = &self.functions.list[id];
                    let error = |code, what| {
                        let error = Diagnostic::error(code, format!("`{}` {what}", function.name));
                        error.at(span).with_label(function.span, "declared here")
                    };
                    match visits[id] {
                        Visit::Done(depth) => depth,
                        Visit::Open => {
                            self.log.report(error(
                                Code::Recursion,
                                "is called from within itself, which GLSL does not allow",
                            ));
                            0
                        }
                        Visit::NotYet => {
                            if is_reachable && function.body.is_none() {
                                self.log.report(error(Code::MissingBody, "is called, but never defined"));
                            }
                            visits[id] = Visit::Open;
                            path.push((id, self.functions.facts[id].calls, 0));
                            0
                        }
                    }
                }
                None => {
                    let (id, _, deepest) = path.pop().expect("a function is open");
                    let (depth, limit) =
                        (self.functions.facts[id].depth.saturating_add(deepest), self.options.limits.nesting);
                    if depth > limit && !self.log.is_stopped() {
                        let what = "statements, expressions and calls are nested too deeply in this";
                        self.log.past_limit(self.functions.list[id].span, what, "nesting", limit);
                    }
                    visits[id] = Visit::Done(depth);
                    depth
                }
            };
            let Some((_, calls, deepest)) = path.last_mut() else { return depth };
            *deepest = depth.max(*deepest);
            next = calls.split_off_first().copied();
        }
    }
}
