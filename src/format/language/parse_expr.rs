//! Parses expressions and ranges.

use super::expr::Operator;
use super::parse::Parser;
use super::tokens::Cursor;
use super::{Bounds, Expr, Kind, Mistake};

impl Parser {
    pub fn bounds(&self, at: &mut Cursor<'_>) -> Result<Bounds, Mistake> {
        let low = self.bound(at)?;
        at.expect("..")?;
        Ok(Bounds { low, high: self.bound(at)? })
    }

    /// An expression that can fit 64 bits.
    pub fn bound(&self, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        let (place, bound) = (at.place(), self.sum(at)?);
        let (least, most) = bound.extremes(&self.spans);
        if least > i64::MAX.into() || most < i64::MIN.into() {
            return Err(place.mistake("expected a 64-bit integer, from -2^63 to 2^63-1"));
        }
        Ok(bound)
    }

    fn sum(&self, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        let mut sum = self.product(at)?;
        loop {
            if at.take("+") {
                sum = sum + self.product(at)?;
            } else if at.take("-") {
                sum = sum - self.product(at)?;
            } else {
                return Ok(sum);
            }
        }
    }

    fn product(&self, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        let mut product = self.power(at)?;
        loop {
            if at.take("*") {
                product = product * self.power(at)?;
            } else if at.take("/") {
                let (place, divisor) = (at.place(), self.power(at)?);
                if matches!(divisor.extremes(&self.spans), (..=0, 0..)) {
                    return Err(place.mistake("expected a divisor that cannot be 0"));
                }
                product = product / divisor;
            } else {
                return Ok(product);
            }
        }
    }

    fn power(&self, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        if at.take("-") {
            return Ok(Expr::from(0) - self.power(at)?);
        }
        let base = self.atom(at)?;
        if !at.take("^") {
            return Ok(base);
        }
        let (place, exponent) = (at.place(), self.power(at)?);
        if exponent.extremes(&self.spans).0 < 0 {
            return Err(place.mistake("expected an exponent that cannot be negative"));
        }
        Ok(Operator::Power.of(base, exponent))
    }

    fn atom(&self, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        if let Some(number) = number(at.peek(0)) {
            at.advance();
            return Ok(number);
        }
        let inner = match (at.peek(0), at.peek(1)) {
            ("(", _) => {
                at.advance();
                self.sum(at)?
            }
            (function @ ("min" | "max" | "len"), "(") => {
                at.advance();
                at.advance();
                match function {
                    "min" => self.arguments(Operator::Min, at)?,
                    "max" => self.arguments(Operator::Max, at)?,
                    _ => self.named(at, true)?,
                }
            }
            _ => return self.named(at, false),
        };
        at.expect(")")?;
        Ok(inner)
    }

    fn arguments(&self, operator: Operator, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        let mut result = self.sum(at)?;
        while at.take(",") {
            result = operator.of(result, self.sum(at)?);
        }
        Ok(result)
    }

    /// The value of a named number, or the length of a named list.
    fn named(&self, at: &mut Cursor<'_>, length: bool) -> Result<Expr, Mistake> {
        let place = at.place();
        let name = at.take_name().ok_or_else(|| at.expected("a number or an earlier name"))?;
        let cause = match self.find(name).map(|id| (id, &self.fields[id].kind)) {
            Some((_, Kind::List(list))) if length => return Ok(list.length.clone()),
            Some((id, Kind::Number)) if !length => return Ok(Expr::Field(id)),
            Some(_) if length => format!("expected an array or a word, but {name} is a number"),
            Some(_) => format!("expected a number, but {name} has many values; its length is len({name})"),
            None => format!("expected a number or an earlier name, but {name} is not known here"),
        };
        Err(place.mistake(cause))
    }
}

/// `200000`, `200_000` or `2e5`.
fn number(token: &str) -> Option<Expr> {
    let digits = |text: &str| {
        let all_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        all_digits.then(|| Expr::Constant(text.parse().unwrap_or(i128::MAX)))
    };
    let token = token.starts_with(|first: char| first.is_ascii_digit()).then(|| token.replace('_', ""))?;
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((&token, "0"));
    Some(digits(mantissa)? * Operator::Power.of(10.into(), digits(exponent)?))
}
