//! Parses expressions, ranges and conditions.

use super::condition::{Comparison, Condition, Relation};
use super::expr::Operator;
use super::parse::Parser;
use super::tokens::Cursor;
use super::{Bounds, Elements, Expr, FieldId, Kind, Mistake, Place};

/// With more, hardly a number would fit 64 bits.
const MOST_DIGITS: u32 = 18;

/// A number that may have a fraction. `expr` counts units of `10^-digits`.
#[derive(Clone)]
struct Amount {
    expr: Expr,
    digits: u32,
}

impl Amount {
    fn whole(expr: Expr) -> Self {
        Self { expr, digits: 0 }
    }

    /// In units of `10^-digits`, rounded down.
    fn scaled(self, digits: u32) -> Expr {
        let factor = Expr::Constant(10i128.saturating_pow(digits.abs_diff(self.digits)));
        if digits >= self.digits { self.expr * factor } else { self.expr / factor }
    }

    fn negated(self) -> Self {
        Self { expr: Expr::from(0) - self.expr, ..self }
    }

    /// For an operator whose sides must have one unit.
    fn with(self, operator: Operator, other: Self) -> Self {
        let digits = self.digits.max(other.digits);
        Self { expr: operator.of(self.scaled(digits), other.scaled(digits)), digits }
    }

    fn into_whole(self, place: Place) -> Result<Expr, Mistake> {
        if self.digits == 0 { Ok(self.expr) } else { Err(place.mistake("expected a whole number")) }
    }
}

impl Parser<'_> {
    /// A range, and the digits that its numbers have after the point.
    pub fn bounds(&self, at: &mut Cursor<'_>) -> Result<(Bounds, u32), Mistake> {
        let (low_place, low) = (at.place(), self.sum(at)?);
        at.expect("..")?;
        let (high_place, high) = (at.place(), self.sum(at)?);
        let mut digits = 0;
        if at.take_modifier("digits") {
            let given = at.peek(0).parse().ok().filter(|&digits| digits <= MOST_DIGITS);
            digits = given.ok_or_else(|| at.expected(&format!("a count of digits, up to {MOST_DIGITS}")))?;
            at.advance();
        } else if low.digits.max(high.digits) > 0 {
            return Err(at.expected("`digits`, and how many follow the point"));
        }
        let low = if low.digits > digits {
            Expr::from(0) - low.negated().scaled(digits)
        } else {
            low.scaled(digits)
        };
        let (low, high) = (self.fitting(low, low_place)?, self.fitting(high.scaled(digits), high_place)?);
        Ok((Bounds { low, high }, digits))
    }

    /// A whole number that can fit 64 bits.
    pub fn bound(&self, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        let place = at.place();
        self.fitting(self.sum(at)?.into_whole(place)?, place)
    }

    fn fitting(&self, bound: Expr, place: Place) -> Result<Expr, Mistake> {
        let (least, most) = bound.extremes(&self.spans);
        if least > i64::MAX.into() || most < i64::MIN.into() {
            return Err(place.mistake("expected a 64-bit integer, from -2^63 to 2^63-1"));
        }
        Ok(bound)
    }

    /// What follows `where`. Without an `or`, each side of an `and` is a condition of its own.
    pub fn conditions(&self, at: &mut Cursor<'_>) -> Result<Vec<Condition>, Mistake> {
        let (start, mut parts, mut alternatives) = (*at, Vec::new(), vec![Vec::new()]);
        loop {
            let part = *at;
            let comparisons = self.comparisons(at)?;
            parts.push((part.text_before(at), part.place(), comparisons.len()));
            alternatives.last_mut().expect("there is one from the start").extend(comparisons);
            if at.take("or") {
                alternatives.push(Vec::new());
            } else if !at.take("and") {
                break;
            }
        }
        let [all] = &mut alternatives[..] else {
            return Ok(vec![Condition { text: start.text_before(at), place: start.place(), alternatives }]);
        };
        let apart = |(text, place, count)| Condition {
            text,
            place,
            alternatives: vec![all.drain(..count).collect()],
        };
        Ok(parts.into_iter().map(apart).collect())
    }

    /// One, or a chain such as `a < b <= c`.
    fn comparisons(&self, at: &mut Cursor<'_>) -> Result<Vec<Comparison>, Mistake> {
        let (mut left, mut chain) = (self.sum(at)?, Vec::new());
        loop {
            let (relation, is_turned, gap) = match at.peek(0) {
                "<" => (Relation::AtMost, false, 1),
                "<=" | "≤" => (Relation::AtMost, false, 0),
                ">" => (Relation::AtMost, true, 1),
                ">=" | "≥" => (Relation::AtMost, true, 0),
                "==" | "=" => (Relation::Equal, false, 0),
                "!=" | "≠" => (Relation::Unequal, false, 0),
                _ if chain.is_empty() => return Err(at.expected("`==`, `!=`, `<`, `<=`, `>` or `>=`")),
                _ => return Ok(chain),
            };
            at.advance();
            let right = self.letter(&left.expr, at)?.map_or_else(|| self.sum(at), Ok)?;
            let digits = left.digits.max(right.digits);
            let mut sides =
                [std::mem::replace(&mut left, right.clone()), right].map(|side| side.scaled(digits));
            sides.rotate_left(is_turned.into());
            let [small, large] = sides;
            chain.push(Comparison { left: small.plus(gap), relation, right: large });
        }
    }

    /// A letter in quotes, if that comes next and `other` is a letter of a word.
    fn letter(&self, other: &Expr, at: &mut Cursor<'_>) -> Result<Option<Amount>, Mistake> {
        let (place, Expr::Element(word, _)) = (at.place(), other) else { return Ok(None) };
        let Some(Elements::Letters(alphabet)) = self.fields[*word].elements() else { return Ok(None) };
        let Some(quoted) = at.take_quoted() else { return Ok(None) };
        let index = alphabet.iter().position(|&letter| quoted.as_bytes() == [letter]);
        let index = index.ok_or_else(|| place.mistake("expected one of the word's letters"))?;
        Ok(Some(Amount::whole((index as i64).into())))
    }

    fn sum(&self, at: &mut Cursor<'_>) -> Result<Amount, Mistake> {
        let mut sum = self.product(at)?;
        loop {
            if at.take("+") {
                sum = sum.with(Operator::Add, self.product(at)?);
            } else if at.take("-") {
                sum = sum.with(Operator::Subtract, self.product(at)?);
            } else {
                return Ok(sum);
            }
        }
    }

    fn product(&self, at: &mut Cursor<'_>) -> Result<Amount, Mistake> {
        let (start, mut product) = (at.place(), self.power(at)?);
        loop {
            if at.take("*") {
                let factor = self.power(at)?;
                product = Amount { expr: product.expr * factor.expr, digits: product.digits + factor.digits };
            } else if matches!(at.peek(0), "/" | "%") {
                let operator = if at.advance() == "/" { Operator::Divide } else { Operator::Remainder };
                let place = at.place();
                let divisor = self.power(at)?.into_whole(place)?;
                if matches!(divisor.extremes(&self.spans), (..=0, 0..)) {
                    return Err(place.mistake("expected a divisor that cannot be 0"));
                }
                product = Amount::whole(operator.of(product.into_whole(start)?, divisor));
            } else {
                return Ok(product);
            }
        }
    }

    fn power(&self, at: &mut Cursor<'_>) -> Result<Amount, Mistake> {
        if at.take("-") {
            return Ok(self.power(at)?.negated());
        }
        let (start, base) = (at.place(), self.atom(at)?);
        if !at.take("^") {
            return Ok(base);
        }
        let place = at.place();
        let exponent = self.power(at)?.into_whole(place)?;
        if exponent.extremes(&self.spans).0 < 0 {
            return Err(place.mistake("expected an exponent that cannot be negative"));
        }
        Ok(Amount::whole(Operator::Power.of(base.into_whole(start)?, exponent)))
    }

    fn atom(&self, at: &mut Cursor<'_>) -> Result<Amount, Mistake> {
        if let Some(number) = number(at.peek(0)) {
            at.advance();
            return Ok(number);
        }
        let place = at.place();
        let inner = match (at.peek(0), at.peek(1)) {
            ("(", _) => {
                at.advance();
                self.sum(at)?
            }
            (function @ ("min" | "max" | "sum" | "len" | "abs" | "gcd"), "(") => {
                let total = self.find(&format!("{function}({})", at.peek(2))).filter(|_| at.peek(3) == ")");
                at.advance();
                at.advance();
                match (function, total) {
                    (_, Some(total)) => {
                        at.advance();
                        self.amount(total, Expr::Field(total))
                    }
                    ("min", _) => self.arguments(Operator::Min, at)?,
                    ("max", _) => self.arguments(Operator::Max, at)?,
                    ("gcd", _) => Amount::whole(self.arguments(Operator::Gcd, at)?.into_whole(place)?),
                    ("abs", _) => {
                        self.sum(at).map(|inner| inner.clone().with(Operator::Max, inner.negated()))?
                    }
                    _ => Amount::whole(self.length_of(at)?),
                }
            }
            _ => return self.named(at),
        };
        at.expect(")")?;
        Ok(inner)
    }

    fn arguments(&self, operator: Operator, at: &mut Cursor<'_>) -> Result<Amount, Mistake> {
        let mut result = self.sum(at)?;
        while at.take(",") {
            result = result.with(operator, self.sum(at)?);
        }
        Ok(result)
    }

    fn amount(&self, of: FieldId, expr: Expr) -> Amount {
        Amount { expr, digits: self.fields[of].digits }
    }

    fn name(&self, at: &mut Cursor<'_>) -> Result<FieldId, Mistake> {
        let place = at.place();
        let name = at.take_name().ok_or_else(|| at.expected("a number or an earlier name"))?;
        self.find(name).or(self.index.filter(|_| name == "index")).ok_or_else(|| {
            place.mistake(format!("expected a number or an earlier name, but {name} is not known here"))
        })
    }

    fn length_of(&self, at: &mut Cursor<'_>) -> Result<Expr, Mistake> {
        let (place, field) = (at.place(), &self.fields[self.name(at)?]);
        match &field.kind {
            Kind::List(list) if at.peek(0) == ")" => Ok(list.length.clone()),
            Kind::List(_) => Err(at.expected("`)`")),
            _ => Err(place.mistake(format!("expected an array or a word, but {} is a number", field.name))),
        }
    }

    /// A number, or an element of a list. In its own condition, a list's name stands for each element.
    fn named(&self, at: &mut Cursor<'_>) -> Result<Amount, Mistake> {
        let (place, id) = (at.place(), self.name(at)?);
        let Kind::List(list) = &self.fields[id].kind else { return Ok(self.amount(id, Expr::Field(id))) };
        let element = if at.take("[") {
            self.bound(at).and_then(|element| at.expect("]").map(|()| element))?
        } else if let Some(index) = list.index.filter(|_| list.index == self.index) {
            Expr::Field(index)
        } else {
            let name = &self.fields[id].name;
            let cause = format!("expected a number, but {name} has many values; its length is len({name})");
            return Err(place.mistake(cause));
        };
        Ok(self.amount(id, Expr::Element(id, Box::new(element))))
    }
}

/// `200000`, `200_000`, `2e5` or `0.25`.
fn number(token: &str) -> Option<Amount> {
    let whole = |text: &str| {
        let all_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        all_digits.then(|| text.parse().unwrap_or(i128::MAX))
    };
    let token = token.starts_with(|first: char| first.is_ascii_digit()).then(|| token.replace('_', ""))?;
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((&token, "0"));
    let (before, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let power = whole(exponent)? - fraction.len() as i128;
    let expr = Expr::Constant(whole(&format!("{before}{fraction}"))?)
        * Operator::Power.of(10.into(), Expr::Constant(power.max(0)));
    Some(Amount { expr, digits: (-power).max(0) as u32 })
}
