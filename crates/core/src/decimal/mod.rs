//! A big integer that stays in decimal.
//!
//! Converting `n` digits to binary takes far longer than the one addition that they are read
//! for. So we keep a digit to a byte, most significant first, just as they arrive. Parsing is a
//! copy, comparing is `memcmp`, and adding takes 32 digits at a time. Subtraction is addition in
//! nines' complement: `a - b = !(!a + b)`.

mod kernel;

use kernel::LIMB;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{AddAssign, SubAssign};

/// A signed integer of any size. Every operation is linear in the digits.
///
/// ```
/// use judge_core::decimal::Decimal;
///
/// let mut number: Decimal = "1".parse()?;
/// number -= &"100000000000000000000".parse()?;
/// assert_eq!(number.to_string(), "-99999999999999999999");
/// # Ok::<(), judge_core::decimal::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// Never set for zero.
    negative: bool,
    /// Values 0 to 9, padded in front to the fewest whole limbs. Empty for zero.
    digits: Vec<u8>,
}

/// The text is not a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError;

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("expected a whole number")
    }
}

impl std::error::Error for ParseError {}

impl Decimal {
    /// Takes the value of one or more ASCII digits, reusing the allocation. Any other `text` is
    /// an error and leaves zero.
    pub fn set_digits(&mut self, text: &[u8]) -> Result<(), ParseError> {
        let padding = text.len().wrapping_neg() % LIMB;
        self.negative = false;
        self.digits.resize(padding + text.len(), 0);
        self.digits[..padding].fill(0);
        let mut largest = 0;
        for (digit, byte) in self.digits[padding..].iter_mut().zip(text) {
            *digit = byte.wrapping_sub(b'0');
            largest = largest.max(*digit);
        }
        if text.is_empty() || largest > 9 {
            self.digits.clear();
            return Err(ParseError);
        }
        self.trim();
        Ok(())
    }

    /// Adds the magnitude of `other`, with the given sign.
    fn add_signed(&mut self, other: &Self, negative: bool) {
        if self.negative == negative {
            self.widen(other.digits.len());
            if kernel::add(&mut self.digits, &other.digits) {
                self.widen(self.digits.len() + LIMB);
                self.digits[LIMB - 1] = 1;
            }
        } else if self.magnitude() >= other.magnitude() {
            self.shrink_by(other);
        } else {
            let digits = other.digits.clone();
            let smaller = std::mem::replace(self, Self { negative, digits });
            self.shrink_by(&smaller);
        }
    }

    fn shrink_by(&mut self, smaller: &Self) {
        let complement = |digits: &mut [u8]| digits.iter_mut().for_each(|d| *d = 9 - *d);
        complement(&mut self.digits);
        kernel::add(&mut self.digits, &smaller.digits);
        complement(&mut self.digits);
        self.trim();
    }

    fn widen(&mut self, len: usize) {
        if let Some(missing @ 1..) = len.checked_sub(self.digits.len()) {
            self.digits.resize(len, 0);
            self.digits.rotate_right(missing);
        }
    }

    fn trim(&mut self) {
        let limbs = self.digits.chunks_exact(LIMB);
        let zeros = limbs.take_while(|limb| *limb == [0; LIMB]).count();
        self.digits.drain(..zeros * LIMB);
        self.negative &= !self.digits.is_empty();
    }

    fn magnitude(&self) -> (usize, &[u8]) {
        (self.digits.len(), &self.digits)
    }
}

impl AddAssign<&Self> for Decimal {
    fn add_assign(&mut self, other: &Self) {
        self.add_signed(other, other.negative);
    }
}

impl SubAssign<&Self> for Decimal {
    fn sub_assign(&mut self, other: &Self) {
        self.add_signed(other, !other.negative);
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.negative, other.negative) {
            (false, false) => self.magnitude().cmp(&other.magnitude()),
            (true, true) => other.magnitude().cmp(&self.magnitude()),
            (mine, theirs) => theirs.cmp(&mine),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::str::FromStr for Decimal {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut number = Self::default();
        number.set_digits(text.strip_prefix(['+', '-']).unwrap_or(text).as_bytes())?;
        number.negative = text.starts_with('-') && !number.digits.is_empty();
        Ok(number)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = self.digits.iter().skip_while(|&&digit| digit == 0);
        let text: String = digits.map(|digit| char::from(b'0' + digit)).collect();
        f.pad_integral(
            !self.negative,
            "",
            if text.is_empty() { "0" } else { &text },
        )
    }
}
