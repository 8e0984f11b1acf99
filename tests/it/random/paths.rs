//! Makes random parts of values, by members, swizzles and indices.

use super::expressions::{clamped, convert, operator};
use super::generate::Generator;
use super::tree::{BOOL, Base, Expression, FLOAT, INT, Kind, Node, Type};

impl Generator {
    /// Whether members, swizzles and indices can lead from one type to another.
    pub fn reaches(&self, from: Type, to: Type, writable: bool) -> bool {
        match (from.base, to.base) {
            _ if from == to => true,
            _ if from.length > 0 => self.reaches(Type::of(from.base), to, writable),
            (Base::Struct(place), _) => {
                self.program.structs[place].iter().any(|&member| self.reaches(member, to, writable))
            }
            (Base::Matrix(_, rows), _) => self.reaches(Type::vector(Kind::Float, rows), to, writable),
            (Base::Vector(kind, width), Base::Vector(wanted, count)) => {
                to.length == 0 && kind == wanted && width > 1 && (count <= width || !writable)
            }
            _ => false,
        }
    }

    pub fn narrow(&mut self, whole: Expression, ty: Type, writable: bool, depth: usize) -> Expression {
        let from = whole.ty;
        let part = match (from.base, ty.base) {
            (Base::Vector(_, width), Base::Vector(_, count)) if from.length == 0 && width > 1 => {
                if from == ty && self.random.percent(65) {
                    return whole;
                } else if count > 1 || self.random.percent(75) {
                    let mut lanes: Vec<usize> = (0..width).collect();
                    let mut next = |_| {
                        if writable {
                            lanes.remove(self.random.below(lanes.len()))
                        } else {
                            self.random.below(width)
                        }
                    };
                    return Expression::new(ty, Node::Swizzle((0..count).map(&mut next).collect()), [whole]);
                }
                return Expression::new(ty, Node::Index, [whole, self.subscript(from, depth)]);
            }
            _ if from == ty => return whole,
            (Base::Struct(place), _) if from.length == 0 => {
                let members = self.program.structs[place].iter().copied().enumerate();
                let members: Vec<_> =
                    members.filter(|&(_, member)| self.reaches(member, ty, writable)).collect();
                let (place, member) = self.random.pick(&members);
                Expression::new(member, Node::Member(place), [whole])
            }
            _ => {
                Expression::new(from.element().unwrap().0, Node::Index, [whole, self.subscript(from, depth)])
            }
        };
        self.narrow(part, ty, writable, depth)
    }

    /// A variable in scope, or a part of one. Newer variables are likelier.
    pub fn path(&mut self, ty: Type, writable: bool, depth: usize) -> Option<Expression> {
        let fits = |&&(variable, is_writable): &&(usize, bool)| {
            (is_writable || !writable) && self.reaches(self.program.variables[variable].ty, ty, writable)
        };
        let choices: Vec<usize> = self.scope.iter().filter(fits).map(|&(variable, _)| variable).collect();
        let count = Some(choices.len()).filter(|&count| count > 0)?;
        let variable = choices[self.random.below(count).max(self.random.below(count))];
        Some(self.narrow(self.variable(variable), ty, writable, depth))
    }

    fn subscript(&mut self, indexed: Type, depth: usize) -> Expression {
        let (_, count) = indexed.element().unwrap();
        if self.program.is_300() && self.program.holds_sampler(indexed) {
            Expression::literal(INT, self.random.below(count) as f64)
        } else if self.program.is_extended() && self.random.percent(25) {
            self.integer_index(count, depth.saturating_sub(1))
        } else {
            self.index(count, depth)
        }
    }

    /// An int from 0 to below `count`. In a wild program it may be any int.
    pub fn index(&mut self, count: usize, depth: usize) -> Expression {
        let counters: Vec<usize> =
            self.counters.iter().filter(|&&(_, end)| end <= count).map(|&(counter, _)| counter).collect();
        let depth = depth.saturating_sub(1);
        match self.random.below(10) {
            0..6 if !counters.is_empty() => {
                let counter = self.random.pick(&counters);
                self.variable(counter)
            }
            6 if self.style.wild => {
                let varying =
                    Expression::new(FLOAT, Node::Swizzle(vec![0]), [self.variable(super::tree::CELL)]);
                operator(INT, "-", [convert(INT, varying), self.expression(INT, depth)])
            }
            6 | 7 => convert(INT, clamped(self.expression(FLOAT, depth), 0.0, (count - 1) as f64)),
            8 => {
                let [a, b] = [(); 2].map(|()| Expression::literal(INT, self.random.below(count) as f64));
                Expression::new(INT, Node::Conditional, [self.expression(BOOL, depth), a, b])
            }
            _ => Expression::literal(INT, self.random.below(count) as f64),
        }
    }
}
