//! What each opcode is in GLSL.

use super::expression::Expression;
use super::helpers::{self, Helper};
use super::{GlslVersion, Result, Writer};
use crate::ScalarKind::{Float, Int, Uint};
use crate::emit::few::Few;
use crate::il::{DataType, Mask, Opcode, Sampling, Shape};

/// How to get an opcode's result from the lanes that it reads. The result has the lanes that are written if
/// the opcode works lane by lane, one number if it replicates, and otherwise each lane up to the last that is written.
enum Translation {
    Infix(&'static str),
    /// By the operator for scalars. It gives 1 or 0.
    Comparison(&'static str),
    Function(&'static str),
    Helper(&'static Helper),
    Formula(fn(&[Expression]) -> Expression),
    Select,
    Cross,
    Lookup(Sampling),
    /// The function takes the instruction's index, and writes all of it.
    Flow(fn(&mut Writer, usize) -> Result<()>),
}

/// This match has no catch-all arm, so that a new opcode does not compile until it has a translation.
fn translation(opcode: Opcode, version: GlslVersion) -> Translation {
    use Opcode::*;
    use Translation::*;
    match opcode {
        Add | Iadd => Infix("+"),
        Sub | Isub => Infix("-"),
        Mul | Imul => Infix("*"),
        And => Infix("&"),
        Or => Infix("|"),
        Xor => Infix("^"),

        Seq | Ieq => Comparison("=="),
        Sne | Ine => Comparison("!="),
        Slt | Ilt | Ult => Comparison("<"),
        Sge | Ige | Uge => Comparison(">="),
        Sgt => Comparison(">"),
        Sle => Comparison("<="),

        Trunc if version == GlslVersion::Desktop120 => Helper(&helpers::TRUNCATE),
        Round if version == GlslVersion::Desktop120 => Helper(&helpers::ROUND),
        Abs | Iabs => Function("abs"),
        Arl | Flr => Function("floor"),
        Cos => Function("cos"),
        Ddx => Function("dFdx"),
        Ddy => Function("dFdy"),
        Ex2 => Function("exp2"),
        Frc => Function("fract"),
        Lg2 => Function("log2"),
        Max | Imax | Umax => Function("max"),
        Min | Imin | Umin => Function("min"),
        Round => Function("roundEven"),
        Sin => Function("sin"),
        Sqrt => Function("sqrt"),
        Ssg | Issg => Function("sign"),
        Trunc => Function("trunc"),

        Div => Helper(&helpers::DIVIDE),
        Pow => Helper(&helpers::POWER),
        Dst => Helper(&helpers::DISTANCES),
        Exp => Helper(&helpers::EXPONENTIAL),
        Log => Helper(&helpers::LOGARITHM),
        Scs => Helper(&helpers::COSINE_AND_SINE),
        Idiv => Helper(&helpers::QUOTIENT),
        Imod => Helper(&helpers::REMAINDER),
        Udiv => Helper(&helpers::UNSIGNED_QUOTIENT),
        Umod => Helper(&helpers::UNSIGNED_REMAINDER),
        F2i => Helper(&helpers::TO_INT),
        F2u => Helper(&helpers::TO_UINT),
        F2h => Helper(&helpers::TO_HALF),
        H2f => Helper(&helpers::FROM_HALF),

        Mov | Swz => Formula(|it| it[0].clone()),
        Sfl => Formula(|it| Expression::float(0.0).pick(&[0; 4][..it[0].width])),
        Str => Formula(|it| Expression::float(1.0).pick(&[0; 4][..it[0].width])),
        Mad => Formula(|it| it[0].infix("*", &it[1]).infix("+", &it[2])),
        Lrp => Formula(|it| {
            let rest = Expression::float(1.0).infix("-", &it[0]);
            it[0].infix("*", &it[1]).infix("+", &rest.infix("*", &it[2]))
        }),
        Dp2 | Dp3 | Dp4 => Formula(dot),
        Dph => {
            Formula(|it| dot(&[Expression::join(vec![it[0].clone(), Expression::float(1.0)]), it[1].clone()]))
        }
        Rcp => Formula(|it| Expression::float(1.0).infix("/", &it[0])),
        Rsq => Formula(|it| Expression::call("inversesqrt", &[Expression::call("abs", it)])),
        Not => Formula(|it| it[0].clone().prefixed("~")),
        Shl => Formula(|it| it[0].infix("<<", &five_bits(&it[1]))),
        Ishr | Ushr => Formula(|it| it[0].infix(">>", &five_bits(&it[1]))),
        I2f | U2f => Formula(|it| it[0].clone().converted(Float)),
        Cmp => Select,
        Xpd => Cross,

        Tex | Txb | Txb2 | Txd | Txf | Txl | Txp | Txq => Lookup(opcode.sampling().expect("it is a lookup")),

        Scc => Flow(|writer, index| writer.set_condition(index)),
        Kil => Flow(|writer, index| writer.discard(index)),
        If => Flow(|writer, index| writer.begin_branch(index)),
        Else => Flow(|writer, _| writer.line("} else {")),
        EndIf | EndRep | EndLoop => Flow(|writer, _| writer.line("}")),
        Rep | Loop => Flow(|writer, index| writer.begin_loop(index)),
        Brk => Flow(|writer, index| writer.jump(index, "break;")),
        Cont => Flow(|writer, index| writer.jump(index, "continue;")),
        Ret => Flow(|writer, index| writer.jump(index, "return;")),
        Cal => Flow(|writer, index| writer.call_routine(index)),
    }
}

fn takes_unsigned(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Udiv | Umod | Umin | Umax | Ushr | Ult | Uge | U2f)
}

fn dot(operands: &[Expression]) -> Expression {
    Expression::typed_call("dot", operands, Float, 1)
}

fn five_bits(count: &Expression) -> Expression {
    match &count.constant {
        Some(counts) => Expression::literal(count.kind, &counts.iter().map(|it| it & 31).collect::<Few<_>>()),
        None => count.infix("&", &Expression::literal(count.kind, &[31])),
    }
}

impl Writer<'_> {
    /// The lanes that an instruction reads of each source, as the kind of number that it works on.
    fn operands(&mut self, index: usize) -> Result<Vec<Expression>> {
        let instruction = &self.shader.instructions[index];
        let integers = if takes_unsigned(instruction.opcode) { Uint } else { Int };
        let read = |number| {
            let kind = if self.integers.are_wanted(index, instruction, number) { integers } else { Float };
            let lanes: Few<usize> = Mask::from_bits(instruction.lanes_read(number)).iter().collect();
            self.source(index, number, &lanes, kind)
        };
        (0..instruction.opcode.source_count()).map(read).collect()
    }

    pub fn instruction(&mut self, index: usize) -> Result<()> {
        let instruction = &self.shader.instructions[index];
        let (opcode, mask) = (instruction.opcode, Mask::from_bits(instruction.destination.mask));
        let translation = translation(opcode, self.version);
        let operands = match translation {
            Translation::Flow(write) => return write(self, index),
            Translation::Lookup(_) => Vec::new(),
            _ if opcode.source_type(0) == DataType::Integer => {
                self.require("32-bit integers").and_then(|()| self.operands(index))?
            }
            _ => self.operands(index)?,
        };
        let result = match translation {
            Translation::Infix(operator) => operands[0].infix(operator, &operands[1]),
            Translation::Comparison(operator) => {
                operands[0].compared(operator, &operands[1]).converted(Float)
            }
            Translation::Function(name) => Expression::call(name, &operands),
            Translation::Helper(helper) => self.helper(helper, &operands),
            Translation::Formula(formula) => formula(&operands),
            Translation::Select => self.select(index, &operands)?,
            Translation::Cross if !mask.contains(3) => Expression::call("cross", &operands),
            Translation::Cross => {
                Expression::join(vec![Expression::call("cross", &operands), Expression::float(0.0)])
            }
            Translation::Lookup(sampling) => self.lookup(index, sampling)?,
            Translation::Flow(_) => unreachable!("it has been written"),
        };
        let mut result = match opcode.shape() {
            Shape::Lanewise(_) => result,
            _ if result.width == 1 => result.pick(&[0; 4][..mask.len()]),
            _ => result.pick(&mask.iter().collect::<Few<_>>()),
        };
        if instruction.saturate {
            result = Expression::call("clamp", &[result, Expression::float(0.0), Expression::float(1.0)]);
        }
        self.store(index, result)?;
        if instruction.sets_condition { self.set_condition(index) } else { Ok(()) }
    }

    fn select(&mut self, index: usize, operands: &[Expression]) -> Result<Expression> {
        let instruction = &self.shader.instructions[index];
        let (swizzle, mask) = (instruction.sources[0].swizzle, Mask::from_bits(instruction.destination.mask));
        if mask.iter().all(|lane| swizzle[lane] == swizzle[mask.lowest()]) {
            let test = self.source(index, 0, &[mask.lowest()], Float)?;
            return Ok(test.any_is("<").choosing(&operands[1], &operands[2]));
        }
        Ok(self.helper(
            if operands[1].kind == Float { &helpers::SELECT } else { &helpers::SELECT_INTEGERS },
            operands,
        ))
    }
}
