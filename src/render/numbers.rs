//! Reads the numbers of a scene's JSON.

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

/// A number, a list of numbers, or a list of such lists.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbers {
    pub values: Vec<f32>,
    /// Where each inner list ends; empty if there are none.
    ends: Vec<u32>,
}

impl Numbers {
    /// One list, with no inner ones.
    pub fn flat(values: &[f32]) -> Numbers {
        Numbers { values: values.into(), ends: Vec::new() }
    }

    /// How many inner lists there are, if any.
    pub fn lists(&self) -> Option<usize> {
        Some(self.ends.len()).filter(|&count| count > 0)
    }

    /// One inner list, or all the numbers if there are none.
    pub fn list(&self, index: usize) -> &[f32] {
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
        self.numbers.values.push(value as f32);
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
