//! Reads the numbers of a scene's JSON.

use crate::bits::{Bits, Encoding};
use crate::language::Dialect;
use crate::{BasicType, ScalarKind};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use std::fmt;

/// A whole number, such as `2` or `2.0`. Some programs write every number with a point.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "serde_json::Number")]
pub(super) struct Whole(pub u32);

impl TryFrom<serde_json::Number> for Whole {
    type Error = String;

    fn try_from(number: serde_json::Number) -> Result<Whole, String> {
        let whole = number.as_f64().filter(|&value| f64::from(value as u32) == value);
        whole
            .map(|value| Whole(value as u32))
            .ok_or_else(|| format!("{number} is not a whole number from 0 to {}", u32::MAX))
    }
}

/// A number as one component of a variable holds it, if it can.
pub(super) fn encode(number: f64, ty: BasicType, dialect: Dialect) -> Result<Bits, String> {
    let encoding = dialect.encoding(ty.kind());
    let (least, greatest) = match encoding {
        Encoding::Float if ty.kind() == ScalarKind::Int && (number as f32).fract() != 0.0 => {
            return Err(format!("its type, {ty}, takes whole numbers, not {}", number as f32));
        }
        Encoding::Float => return Ok(Bits::from(number as f32)),
        Encoding::Signed => (f64::from(i32::MIN), f64::from(i32::MAX)),
        Encoding::Unsigned => (0.0, f64::from(u32::MAX)),
    };
    if number.fract() != 0.0 || !(least..=greatest).contains(&number) {
        return Err(format!("its type, {ty}, takes whole numbers from {least} to {greatest}, not {number}"));
    }
    Ok(encoding.whole(number as i64))
}

/// Bytes in hexadecimal, with any spaces between them.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Hex(pub Vec<u8>);

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Hex, String> {
        let mut bytes = Vec::with_capacity(text.len() / 2);
        for pair in text.split_ascii_whitespace().flat_map(|word| word.as_bytes().chunks(2)) {
            let digit = |index: usize| char::from(*pair.get(index)?).to_digit(16);
            let Some((high, low)) = digit(0).zip(digit(1)) else {
                return Err(format!("byte {} of a block is not two hexadecimal digits", bytes.len()));
            };
            bytes.push((high << 4 | low) as u8);
        }
        Ok(Hex(bytes))
    }
}

/// A number, a list of numbers, or a list of such lists.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbers {
    values: Vec<f64>,
    /// Where each inner list ends; empty if there are none.
    ends: Vec<u32>,
}

impl Numbers {
    /// One list, with no inner ones.
    pub fn flat(values: &[f64]) -> Numbers {
        Numbers { values: values.into(), ends: Vec::new() }
    }

    /// How many inner lists there are, if any.
    pub fn lists(&self) -> Option<usize> {
        Some(self.ends.len()).filter(|&count| count > 0)
    }

    /// The components of from one to `room` elements of a uniform.
    pub fn elements(&self, ty: BasicType, room: usize, dialect: Dialect) -> Result<Vec<Bits>, String> {
        let (each, given) = (ty.components(), self.values.len());
        if ty.is_sampler() {
            Err(format!("it is a {ty}, which takes a texture, not numbers"))
        } else if self.lists().is_some() {
            Err("its numbers must be in one flat list".into())
        } else if given == 0 || given % each != 0 || given > room * each {
            let numbers = if each == 1 { "number" } else { "numbers" };
            let array = if room > 1 { format!(" for each of up to {room} elements") } else { String::new() };
            Err(format!("its type, {ty}, takes {each} {numbers}{array}, not {given}"))
        } else {
            self.values.iter().map(|&number| encode(number, ty, dialect)).collect()
        }
    }

    /// One inner list, or all the numbers if there are none.
    pub fn list(&self, index: usize) -> &[f64] {
        let Some(&end) = self.ends.get(index) else { return &self.values };
        &self.values[index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..end as usize]
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Numbers, D::Error> {
        let mut numbers = Numbers::default();
        NumberReader { numbers: &mut numbers, depth: 0 }.deserialize(deserializer)?;
        Ok(numbers)
    }
}

/// Appends what it reads, and gives whether that was a list.
struct NumberReader<'a> {
    numbers: &'a mut Numbers,
    depth: u8,
}

impl<'de> DeserializeSeed<'de> for NumberReader<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for NumberReader<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.depth < 2 { "a number or a list of numbers" } else { "a number" })
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<bool, E> {
        self.numbers.values.push(value);
        Ok(false)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<bool, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<bool, E> {
        self.visit_f64(value as f64)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<bool, E> {
        self.visit_f64(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        if self.depth == 2 {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let mut first_is_list = None;
        while let Some(is_list) =
            items.next_element_seed(NumberReader { numbers: self.numbers, depth: self.depth + 1 })?
        {
            if *first_is_list.get_or_insert(is_list) != is_list {
                return Err(de::Error::custom("a list mixes numbers and lists"));
            }
        }
        if self.depth == 1 {
            self.numbers.ends.push(self.numbers.values.len() as u32);
        }
        Ok(true)
    }
}
