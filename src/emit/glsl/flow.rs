//! The flow opcodes as statements.

use super::expression::{Expression, type_name};
use super::{Result, Writer};
use crate::ScalarKind::{Float, Int, Uint};
use crate::emit::discards::first_after_discard;
use crate::emit::few::Few;
use crate::il::{Mask, Nesting, Property, Selector, Shader, Test};

/// How many trips of loops a discarded fragment makes for its neighbours' sake. GLSL has no dependable way to learn
/// whether they still need it, and a loop that only a `discard` ends must not run to its bound.
const TRIPS_ONCE_DISCARDED: u32 = 1024;

pub(super) struct Flow {
    /// Some condition is set further back than the instruction before it, so the condition code needs a variable.
    keeps_condition: bool,
    /// The first instruction that a discarded fragment can reach, if it must run on for a derivative.
    runs_on_from: Option<usize>,
    counts_trips: bool,
}

impl Flow {
    pub fn new(shader: &Shader, regions: &[Nesting]) -> Flow {
        let code = &shader.instructions;
        let is_set_further_back = |index: usize, first: usize| {
            let just_set = if index > first { code[index - 1].condition_written() } else { 0 };
            code[index].condition_read() & !just_set != 0
        };
        let mut routines = shader.routines.iter().map(|routine| &routine.instructions);
        let reads_quad_from =
            |first: &usize| code[*first..].iter().any(|it| it.opcode.has(Property::ReadsQuad));
        Flow {
            keeps_condition: routines
                .any(|all| all.clone().any(|index| is_set_further_back(index, all.start))),
            runs_on_from: first_after_discard(shader, regions).filter(reads_quad_from),
            counts_trips: false,
        }
    }
}

/// The lanes, leaving out each that selects what the one before it does.
fn distinct_lanes(swizzle: [Selector; 4]) -> Few<usize> {
    (0..4).filter(|&lane| lane == 0 || swizzle[lane] != swizzle[lane - 1]).collect()
}

impl Writer<'_> {
    pub fn flow_declarations(&self) -> impl Iterator<Item = String> {
        let Flow { keeps_condition, runs_on_from, counts_trips } = self.flow;
        let variables = [
            keeps_condition.then(|| format!("vec4 {} = vec4(0.0);\n", self.names.get("cc"))),
            runs_on_from.map(|_| format!("bool {} = false;\n", self.names.get("discarded"))),
            counts_trips.then(|| format!("int {} = {TRIPS_ONCE_DISCARDED};\n", self.names.get("spareTrips"))),
        ];
        variables.into_iter().flatten()
    }

    /// The values that an instruction, which has just run, gives to some lanes of the condition code.
    fn condition_from(&mut self, index: usize, lanes: &[usize]) -> Result<Expression> {
        match self.shader.instructions[index].writes() {
            Some((register, _)) => {
                self.components(register, self.integers.in_destination(index), lanes, Float)
            }
            None => self.source(index, 0, lanes, Float),
        }
    }

    fn condition_variable(&self, lanes: &[usize]) -> Expression {
        Expression::whole(self.names.get("cc"), Float, 4).pick(lanes)
    }

    pub fn set_condition(&mut self, index: usize) -> Result<()> {
        if !self.flow.keeps_condition {
            return Ok(());
        }
        let lanes: Few<usize> =
            Mask::from_bits(self.shader.instructions[index].condition_written()).iter().collect();
        let value = self.condition_from(index, &lanes)?;
        self.assign(&self.condition_variable(&lanes).text, &value.text)
    }

    fn holds(&mut self, index: usize) -> Result<String> {
        let condition = self.shader.instructions[index].condition;
        let operator = match condition.test {
            Test::Less => "<",
            Test::Equal => "==",
            Test::LessEqual => "<=",
            Test::Greater => ">",
            Test::NotEqual => "!=",
            Test::GreaterEqual => ">=",
            Test::False | Test::True => return Ok((condition.test == Test::True).to_string()),
        };
        let lanes: Few<_> =
            distinct_lanes(condition.swizzle).iter().map(|&lane| condition.swizzle[lane] as usize).collect();
        let tested = match self.flow.keeps_condition {
            true => self.condition_variable(&lanes),
            false => self.condition_from(index - 1, &lanes)?,
        };
        Ok(tested.any_is(operator).text)
    }

    pub fn begin_branch(&mut self, index: usize) -> Result<()> {
        let holds = self.holds(index)?;
        self.line(&format!("if ({holds}) {{"))
    }

    pub fn jump(&mut self, index: usize, statement: &str) -> Result<()> {
        if self.shader.instructions[index].condition.test == Test::True {
            return self.line(statement);
        }
        let holds = self.holds(index)?;
        self.line(&format!("if ({holds}) {statement}"))
    }

    pub fn routine_name(&self, number: usize) -> String {
        let (name, prefix) = (&self.shader.routines[number].name, format!("f{number}"));
        let is_usual = name.starts_with(&format!("{prefix}_")) && !name.contains("__") && name.len() <= 256;
        self.names.get(match number {
            0 => "shaderMain",
            _ if is_usual => name.as_str(),
            _ => &prefix,
        })
    }

    pub fn call_routine(&mut self, index: usize) -> Result<()> {
        self.jump(index, &format!("{}();", self.routine_name(self.shader.instructions[index].callee.into())))
    }

    pub fn begin_loop(&mut self, index: usize) -> Result<()> {
        let instruction = &self.shader.instructions[index];
        let trips = self.shader.trip_count(instruction);
        let kind = if i32::try_from(trips).is_ok() {
            Int
        } else {
            self.require("loop of 2^31 trips").map(|()| Uint)?
        };
        let [zero, trips] = [0, trips].map(|number| Expression::literal(kind, &[number]).text);
        let (ty, trip) = (type_name(kind, 1), self.names.get(format!("trip{}", self.depth)));
        self.line(&format!("for ({ty} {trip} = {zero}; {trip} < {trips}; {trip}++) {{"))?;
        self.depth += 1;
        if self.flow.runs_on_from.is_some_and(|first| first <= index) {
            self.flow.counts_trips = true;
            let [discarded, spare] = ["discarded", "spareTrips"].map(|name| self.names.get(name));
            self.line(&format!("if ({discarded} && --{spare} < 0) break;"))?;
        }
        // A `LOOP` gives its counter to an address register.
        let Some((_, mask)) = instruction.writes() else { return Ok(()) };
        let [_, start, step, _] =
            self.shader.loop_control(instruction).map(|value| Expression::float(value.floor()));
        let counter = Expression::whole(trip, kind, 1).converted(Float).infix("*", &step).infix("+", &start);
        self.store(index, counter.pick(&[0; 4][..Mask::from_bits(mask).len()]))
    }

    /// GLSL leaves derivatives undefined after a `discard`, so if any follow, it only sets a flag.
    pub fn discard(&mut self, index: usize) -> Result<()> {
        let tested = self.source(
            index,
            0,
            &distinct_lanes(self.shader.instructions[index].sources[0].swizzle),
            Float,
        )?;
        let statement = match self.flow.runs_on_from {
            Some(_) => format!("{} = true;", self.names.get("discarded")),
            None => "discard;".into(),
        };
        match &tested.constant {
            Some(lanes) if lanes.iter().any(|&bits| f32::from_bits(bits) < 0.0) => self.line(&statement),
            _ => self.line(&format!("if ({}) {statement}", tested.any_is("<").text)),
        }
    }

    pub fn finish_discarding(&mut self) -> Result<()> {
        if self.flow.runs_on_from.is_none() {
            return Ok(());
        }
        self.line(&format!("if ({}) discard;", self.names.get("discarded")))
    }
}
