//! The format's YAML files, and the values in them that have several spellings.

use crate::package::description::parse_file;
use anyhow::{Result, anyhow};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

/// A file that is missing or empty gives the defaults.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    read_with_constants(path, &[])
}

/// As `read`, with each constant filled in first.
pub fn read_with_constants<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &[(String, String)],
) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    parse_file(path, |text| {
        let text = constants.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        let value = serde_saphyr::from_str::<Option<T>>(&text)
            .map_err(|error| anyhow!("{}", error.without_snippet()))?;
        Ok(value.unwrap_or_default())
    })
}

/// A list of words, or one text with spaces between them.
#[derive(Clone, Default)]
pub struct Words(pub Vec<String>);

impl Words {
    /// Whether it is among them.
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

/// What validators are called with.
#[derive(Clone)]
pub enum Arguments {
    ForAll(Words),
    ByProgram(BTreeMap<String, Words>),
}

impl Arguments {
    /// `program` is a path, whose last part is the program's name with or without an extension.
    pub fn of(&self, program: &str) -> Vec<String> {
        let names = [Path::new(program).file_name(), Path::new(program).file_stem()];
        let is_meant = |name: &String| names.contains(&Some(name.as_ref()));
        let words = match self {
            Self::ForAll(words) => Some(words),
            // The legacy form names one program.
            Self::ByProgram(map) if map.keys().eq(["flags", "name"]) => {
                map.get("flags").filter(|_| map["name"].0.iter().any(is_meant))
            }
            Self::ByProgram(map) => map.iter().find(|(name, _)| is_meant(name)).map(|(_, words)| words),
        };
        words.cloned().unwrap_or_default().0
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Arguments::deserialize(deserializer)? {
            Arguments::ForAll(words) => Ok(words),
            Arguments::ByProgram(_) => Err(serde::de::Error::custom("expected a text or a list, not a map")),
        }
    }
}

impl<'de> Deserialize<'de> for Arguments {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ArgumentsVisitor)
    }
}

/// Unlike an untagged enum, it keeps a word such as `1e-6` or `007` in a list as it was written.
struct ArgumentsVisitor;

impl<'de> Visitor<'de> for ArgumentsVisitor {
    type Value = Arguments;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a text or a list of texts")
    }

    fn visit_unit<E: serde::de::Error>(self) -> Result<Arguments, E> {
        self.visit_str("")
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<Arguments, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E>(self, text: &str) -> Result<Arguments, E> {
        Ok(Arguments::ForAll(Words(text.split_whitespace().map(str::to_owned).collect())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Arguments, A::Error> {
        let words = Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(list))?;
        Ok(Arguments::ForAll(Words(words)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Arguments, A::Error> {
        BTreeMap::deserialize(serde::de::value::MapAccessDeserializer::new(map)).map(Arguments::ByProgram)
    }
}
