//! Declares a random program's globals.

use super::generate::{Generator, HUGE, TINY};
use super::tree::*;
use esslc::Stage;

impl Generator {
    /// Declares the globals, and gives those that `main` must set first.
    pub fn globals(&mut self) -> Vec<usize> {
        for _ in 0..self.random.below(3) {
            let members = (0..1 + self.random.below(3)).map(|_| self.any_type()).collect();
            self.program.structs.push(members);
        }
        let is_vertex = self.program.stage == Stage::Vertex;
        let cell =
            self.declare("cell", Type::vector(Kind::Float, 2), if is_vertex { "attribute" } else { "" });
        let color = if self.program.is_300() { "color" } else { "gl_FragColor" };
        let mut unset = vec![self.declare(if is_vertex { "gl_Position" } else { color }, VEC4, "varying")];
        for _ in 0..if is_vertex { self.random.below(3) } else { 0 } {
            let ty = Some(self.any_type()).filter(|&ty| self.can_vary(ty));
            unset.push(self.declare("o", ty.unwrap_or(FLOAT), "varying"));
        }
        for _ in 0..2 + self.random.below(if self.style.crowded { 10 } else { 4 }) {
            let ty = self.any_type();
            let has_initializer = ty.is_basic() || self.program.is_extended();
            let qualifier = self.random.pick(&[
                "uniform",
                "uniform",
                "uniform",
                "",
                "",
                if has_initializer { "const" } else { "" },
            ]);
            let variable = self.declare(qualifier.get(..1).unwrap_or("g"), ty, qualifier);
            if qualifier.is_empty() && !has_initializer {
                unset.push(variable);
            } else {
                let values = self.whole_numbers(ty);
                self.program.initial.push((variable, values));
                self.scope.push((variable, qualifier.is_empty()));
            }
        }
        self.scope.extend(unset.iter().map(|&variable| (variable, true)));
        // Without it, the SIMD executor can work out most of a program once for the whole draw.
        if !self.program.has_twin || self.random.percent(50) {
            self.scope.extend([(cell, false); 2]);
        }
        if self.program.is_extended() && self.random.percent(50) {
            self.table();
        }
        if self.program.is_300() {
            (0..self.random.below(3)).for_each(|_| self.uniform_block());
            (0..self.random.below(3)).for_each(|_| self.input());
        }
        if self.style.textures {
            self.samplers();
        }
        for (name, value) in if self.style.mixed { vec![HUGE, TINY] } else { vec![] } {
            let variable = self.declare(name, FLOAT, "uniform");
            self.program.initial.push((variable, vec![value]));
        }
        for _ in 0..self.random.below(3) {
            let ty = self.random.pick(&[INT, INT, FLOAT]);
            let counter = self.declare("i", ty, "");
            self.program.initial.push((counter, vec![0.0]));
            self.spare_counters.push(counter);
        }
        self.program.globals = self.program.variables.len();
        unset
    }

    /// Declares a constant array.
    fn table(&mut self) {
        let ty = Type { length: self.random.pick(&[3, 4, 8]), ..self.any_type() };
        let (variable, values) = (self.declare("c", ty, "const"), self.whole_numbers(ty));
        self.program.initial.push((variable, values));
        self.scope.extend([(variable, false); 3]);
    }

    fn can_vary(&self, ty: Type) -> bool {
        let is_allowed = ty.kind() == Kind::Float || ty.kind().is_integer() && self.program.is_300();
        is_allowed && !matches!(ty.base, Base::Struct(_))
    }

    /// Declares an attribute, or a flat input of a fragment shader.
    fn input(&mut self) {
        let ty = Some(self.any_type()).filter(|&ty| self.can_vary(ty)).unwrap_or(INT);
        let ty = if self.program.stage == Stage::Vertex { Type::of(ty.base) } else { ty };
        let (variable, values) = (self.declare("a", ty, "attribute"), self.whole_numbers(ty));
        self.program.initial.push((variable, values));
        self.scope.push((variable, false));
    }

    /// Declares uniforms that are samplers, arrays of them, or structs with any of these among their members.
    fn samplers(&mut self) {
        let mut bases = vec![Base::Sampler];
        for _ in 0..2 + self.random.below(2) {
            let mut ty = Type { base: self.random.pick(&bases), length: self.random.pick(&[0, 0, 0, 2, 3]) };
            if self.random.percent(70) && self.program.components(ty) < 12 {
                let mut members: Vec<_> = (0..1 + self.random.below(2)).map(|_| self.any_type()).collect();
                members.insert(self.random.below(members.len() + 1), ty);
                ty = Type {
                    base: Base::Struct(self.program.structs.len()),
                    length: self.random.pick(&[0, 0, 0, 2]),
                };
                self.program.structs.push(members);
                bases.push(ty.base);
            }
            let (variable, values) = (self.declare("u", ty, "uniform"), self.whole_numbers(ty));
            self.program.initial.push((variable, values));
            self.scope.push((variable, false));
        }
    }

    /// A small value for each component of a type.
    pub fn whole_numbers(&mut self, ty: Type) -> Vec<f64> {
        match ty.base {
            Base::Struct(place) => {
                let members = self.program.structs[place].repeat(ty.length.max(1));
                members.into_iter().flat_map(|member| self.whole_numbers(member)).collect()
            }
            _ => {
                let (low, high) = match ty.base {
                    Base::Sampler => (1, 15),
                    Base::Vector(Kind::Bool, _) => (0, 1),
                    Base::Vector(Kind::Uint, _) => (0, 5),
                    _ => (-2, 3),
                };
                (0..self.program.components(ty)).map(|_| self.random.between(low, high).into()).collect()
            }
        }
    }
}
