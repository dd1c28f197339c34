//! Bounds: their values, and what can be known of them before any value is chosen.

use super::FieldId;
use std::ops::{Add, Div, Index, IndexMut, Mul, Sub};

/// The latest value of each field. Indexing gives a number.
#[derive(Default)]
pub struct Known {
    pub numbers: Vec<i64>,
    /// Empty unless expressions may name its values.
    pub lists: Vec<Vec<i64>>,
    /// The value of [`Expr::Position`].
    pub position: i64,
}

impl Known {
    pub fn new(fields: usize) -> Self {
        Self { numbers: vec![0; fields], lists: vec![Vec::new(); fields], position: 0 }
    }
}

impl Index<FieldId> for Known {
    type Output = i64;

    fn index(&self, id: FieldId) -> &i64 {
        &self.numbers[id]
    }
}

impl IndexMut<FieldId> for Known {
    fn index_mut(&mut self, id: FieldId) -> &mut i64 {
        &mut self.numbers[id]
    }
}

/// A range that includes both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub const EMPTY: Self = Self { low: i64::MAX, high: i64::MIN };

    pub fn of(value: i64) -> Self {
        Self { low: value, high: value }
    }

    pub fn holds(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn nearest(self, value: i64) -> i64 {
        value.max(self.low).min(self.high)
    }

    /// One less than the number of values.
    pub fn width(self) -> u64 {
        self.high.abs_diff(self.low)
    }

    /// The value this far through, where `2^64` would be all the way.
    pub fn at(self, share: u64) -> i64 {
        let offset = (u128::from(share) * (u128::from(self.width()) + 1)) >> 64;
        self.low.wrapping_add_unsigned(offset as u64)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn around(spans: &[Self]) -> Self {
        spans.iter().copied().fold(Self::EMPTY, Self::union)
    }

    /// The value that is as far through this as `value` is through `other`.
    pub fn like(self, value: i64, other: Self) -> i64 {
        let offset = u128::from(value.abs_diff(other.low)) << 64;
        if value == other.high {
            self.high
        } else {
            self.at((offset / (u128::from(other.width()) + 1)) as u64)
        }
    }

    /// `value` if this holds it, and else the one that is as far through this as it is through `other`.
    /// The nearest would pile all such values up at one end.
    pub fn admit(self, value: i64, other: Self) -> i64 {
        if self.holds(value) { value } else { self.like(other.nearest(value), other) }
    }

    /// The part on which `allows` holds, given that it changes at most once. If it holds at
    /// neither end, nothing is known and nothing is taken away.
    pub fn narrowed(self, mut allows: impl FnMut(i64) -> bool) -> Self {
        let (mut good, mut bad) = match (allows(self.low), allows(self.high)) {
            (true, false) => (self.low, self.high),
            (false, true) => (self.high, self.low),
            _ => return self,
        };
        let kept_end = good;
        while good.abs_diff(bad) > 1 {
            let middle = good.midpoint(bad);
            *(if allows(middle) { &mut good } else { &mut bad }) = middle;
        }
        Self { low: kept_end.min(good), high: kept_end.max(good) }
    }
}

#[derive(Clone, PartialEq)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

impl Bounds {
    #[inline]
    pub fn value(&self, values: &Known) -> Span {
        Span { low: self.low.value(values), high: self.high.value(values) }
    }

    pub fn span(&self, spans: &[Span]) -> Span {
        Span { low: saturated(self.low.extremes(spans).0), high: saturated(self.high.extremes(spans).1) }
    }
}

#[derive(Clone, PartialEq)]
pub enum Expr {
    Constant(i128),
    Field(FieldId),
    /// Of a list, at a place that counts from 1. Past an end it is the value at that end.
    Element(FieldId, Box<Expr>),
    /// In a link: each place of its list in turn, from 1.
    Position,
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Never negative.
    Remainder,
    Gcd,
    Power,
    Min,
    Max,
}

impl Operator {
    /// The parser has refused divisors that can be 0 and exponents that can be negative.
    fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => a.saturating_mul(b),
            Self::Divide if b < 0 => self.apply(a.saturating_neg(), b.saturating_neg()),
            Self::Divide => a.div_euclid(b.max(1)),
            Self::Remainder => a.checked_rem_euclid(b).unwrap_or(0),
            Self::Gcd if b == 0 => a.saturating_abs(),
            Self::Gcd => self.apply(b, Self::Remainder.apply(a, b)),
            // Past 128 only the parity of an exponent matters.
            Self::Power => a.saturating_pow(b.clamp(0, 128 + (b & 1)) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    pub fn of(self, a: Expr, b: Expr) -> Expr {
        match (&a, &b) {
            (&Expr::Constant(a), &Expr::Constant(b)) => Expr::Constant(self.apply(a, b)),
            _ if a == b && matches!(self, Self::Min | Self::Max) => a,
            (_, Expr::Constant(1)) if self == Self::Multiply => a,
            _ => Expr::Binary(self, Box::new([a, b])),
        }
    }
}

pub fn saturated(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Expr {
    #[inline]
    pub fn value(&self, values: &Known) -> i64 {
        match self {
            Self::Field(id) => values[*id],
            Self::Constant(value) => saturated(*value),
            _ => saturated(self.wide_value(values)),
        }
    }

    pub fn wide_value(&self, values: &Known) -> i128 {
        match self {
            Self::Constant(value) => *value,
            Self::Field(id) => values[*id].into(),
            Self::Position => values.position.into(),
            Self::Element(id, at) => {
                let list = &values.lists[*id];
                let at = at.value(values).min(list.len() as i64).max(1) as usize;
                list.get(at - 1).map_or(0, |&value| value.into())
            }
            Self::Binary(operator, sides) => {
                operator.apply(sides[0].wide_value(values), sides[1].wide_value(values))
            }
        }
    }

    /// No value is below the first or above the second, though neither need be reached.
    pub fn extremes(&self, spans: &[Span]) -> (i128, i128) {
        let (operator, [a, b]) = match self {
            Self::Constant(value) => return (*value, *value),
            Self::Position => return (1, i64::MAX.into()),
            Self::Field(id) | Self::Element(id, _) => return (spans[*id].low.into(), spans[*id].high.into()),
            Self::Binary(operator, sides) => (*operator, sides.each_ref().map(|side| side.extremes(spans))),
        };
        match operator {
            Operator::Divide if b.0 <= 0 && 0 <= b.1 => (i128::MIN, i128::MAX),
            Operator::Remainder => (0, b.1.max(b.0.saturating_neg()) - 1),
            Operator::Gcd => (0, a.1.max(b.1).max(a.0.min(b.0).saturating_neg())),
            Operator::Power if a.0 < 0 => {
                let most = operator.apply(a.0.saturating_neg().max(a.1), b.1);
                (-most, most)
            }
            _ => [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)]
                .map(|(a, b)| operator.apply(a, b))
                .into_iter()
                .fold((i128::MAX, i128::MIN), |(least, most), corner| (least.min(corner), most.max(corner))),
        }
    }

    /// 1 if this never falls as `field` grows, -1 if it never rises, 0 if both, None if unknown.
    pub fn trend(&self, field: FieldId, spans: &[Span]) -> Option<i8> {
        let (operator, sides) = match self {
            Self::Binary(operator, sides) => (operator, sides),
            Self::Element(..) => return (!self.fields().contains(&field)).then_some(0),
            _ => return Some((*self == Self::Field(field)).into()),
        };
        let [a, b] = &**sides;
        let (of_a, of_b) = (a.trend(field, spans)?, b.trend(field, spans)?);
        let times_sign = |trend: i8, factor: &Self| match factor.extremes(spans) {
            (least, _) if trend == 0 || least >= 0 => Some(trend),
            (_, most) => (most <= 0).then_some(-trend),
        };
        let (of_a, of_b) = match operator {
            Operator::Add | Operator::Min | Operator::Max => (of_a, of_b),
            Operator::Subtract => (of_a, -of_b),
            Operator::Multiply => (times_sign(of_a, b)?, times_sign(of_b, a)?),
            Operator::Divide => (times_sign(of_a, b)?, times_sign(-of_b, a)?),
            Operator::Power if a.extremes(spans).0 >= of_b.abs().into() => (of_a, of_b),
            _ if (of_a, of_b) == (0, 0) => (0, 0),
            _ => return None,
        };
        (of_a * of_b >= 0).then_some((of_a + of_b).signum())
    }

    pub fn with(&self, field: FieldId, value: &Self) -> Self {
        match self {
            Self::Field(id) if *id == field => value.clone(),
            Self::Element(id, at) => Self::Element(*id, Box::new(at.with(field, value))),
            Self::Binary(operator, sides) => {
                operator.of(sides[0].with(field, value), sides[1].with(field, value))
            }
            _ => self.clone(),
        }
    }

    /// Itself, and every expression within it.
    pub fn nodes(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Element(_, at) => std::slice::from_ref(&**at),
            Self::Binary(_, sides) => &sides[..],
            _ => &[],
        };
        std::iter::once(self).chain(inner.iter().flat_map(Self::nodes)).collect()
    }

    /// Every field named, as often as it is named.
    pub fn fields(&self) -> Vec<FieldId> {
        let named =
            |node: &Self| if let Self::Field(id) | Self::Element(id, _) = node { Some(*id) } else { None };
        self.nodes().into_iter().filter_map(named).collect()
    }

    /// Whether it names a place that its list does not have.
    pub fn is_outside(&self, known: &Known) -> bool {
        match self {
            Self::Element(id, at) => !(1..=known.lists[*id].len() as i64).contains(&at.value(known)),
            Self::Binary(_, sides) => sides.iter().any(|side| side.is_outside(known)),
            _ => false,
        }
    }

    /// Whether it jumps about as its fields grow, so that no bound on them follows from it.
    pub fn is_erratic(&self) -> bool {
        let jumps =
            |node| matches!(node, &Self::Element(..) | &Self::Binary(Operator::Remainder | Operator::Gcd, _));
        self.nodes().into_iter().any(jumps)
    }

    pub fn parts(&self) -> usize {
        if let Self::Binary(_, sides) = self { 1 + sides[0].parts() + sides[1].parts() } else { 1 }
    }

    /// The field and the constant, if this is one plus the other.
    pub fn as_offset(&self) -> Option<(FieldId, i64)> {
        match self {
            Self::Field(id) => Some((*id, 0)),
            Self::Binary(operator, sides) => match (operator, &**sides) {
                (Operator::Add, [Self::Field(id), Self::Constant(offset)]) => Some((*id, saturated(*offset))),
                (Operator::Subtract, [Self::Field(id), Self::Constant(offset)]) => {
                    Some((*id, saturated(offset.saturating_neg())))
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn plus(self, offset: i64) -> Self {
        if offset == 0 { self } else { self + offset.into() }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self::Constant(value.into())
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident $operator:ident),*) => {$(
        impl $trait for Expr {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Operator::$operator.of(self, other)
            }
        }
    )*};
}

arithmetic!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
