//! Each type that is read straight from text brings its own copy of the parser, which is slow to compile.
//! So all are read from a `Value`.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn parse_json(text: &[u8]) -> Result<Value> {
    Ok(serde_json::from_slice(text)?)
}

pub fn from_json<T: DeserializeOwned>(text: &[u8]) -> Result<T> {
    Ok(T::deserialize(&parse_json(text)?)?)
}
