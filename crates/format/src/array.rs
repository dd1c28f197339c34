//! Mutation and shrinking for a problem in Rust whose case is one array.

use super::language::{Layout, Span};
use super::values::{Column, Values};
use super::{mutations, shrink};
use constlab_measure::record::Rng;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

static ARRAY: LazyLock<Layout> =
    LazyLock::new(|| Layout::parse("n: 1..2^32\na[n]: 0..2^32-1").expect("the format is valid"));

fn widened(values: &[u32]) -> Vec<i64> {
    values.iter().copied().map(i64::from).collect()
}

fn narrowed(values: &[i64]) -> Vec<u32> {
    values.iter().map(|&value| value as u32).collect()
}

/// Of the same length.
pub fn mutate(values: &[u32], other: &[u32], bounds: RangeInclusive<u32>, rng: &mut Rng) -> Vec<u32> {
    let span = Span { low: (*bounds.start()).into(), high: (*bounds.end()).into() };
    narrowed(&mutations::mutate(&widened(values), &widened(other), span, rng))
}

/// Shorter arrays and lower values, boldest first.
pub fn simpler(values: &[u32]) -> impl Iterator<Item = Vec<u32>> + use<> {
    let columns = [vec![values.len() as i64], widened(values)].into_iter().zip(&ARRAY.fields);
    let columns = columns.map(|(values, field)| Column { values, span: field.span }).collect();
    shrink::smaller(&ARRAY, Values { columns, ..Values::empty(0) })
        .map(|draft| narrowed(&draft.columns[1].values))
}
