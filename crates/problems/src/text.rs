//! The reference solvers' reader: the plain twin of the solvers' own, for the same untidy files.

use num_bigint::BigInt;
use std::borrow::Cow;
use std::fmt::Arguments;
use std::ops::RangeInclusive;

/// The bytes of a file as UTF-8, without the byte-order mark or final Ctrl-Z that Windows adds.
/// Other bytes are left as they are, valid or not.
///
/// ```
/// assert_eq!(*judge_problems::decode(b"\xFF\xFE4\x002\x00"), *b"42");
/// assert_eq!(*judge_problems::decode(b"\xEF\xBB\xBF42\r\n\x1A"), *b"42\r\n");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit));
        let text = String::from_utf16_lossy(&Vec::from_iter(units));
        Cow::Owned(before_ctrl_z(text.as_bytes()).to_vec())
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => Cow::Borrowed(before_ctrl_z(rest)),
    }
}

fn before_ctrl_z(bytes: &[u8]) -> &[u8] {
    bytes.trim_ascii_end().strip_suffix(b"\x1A").unwrap_or(bytes)
}

/// Whole numbers, one at a time. Each `what` names a number for messages.
pub(crate) struct Numbers {
    text: String,
    position: usize,
}

impl Numbers {
    /// Starts after any title lines, such as a pasted "Sample Input 1".
    pub(crate) fn new(input: &[u8]) -> Self {
        let mut text = String::new();
        for chunk in decode(input).utf8_chunks() {
            text += chunk.valid();
            text += match chunk.invalid() {
                [] => "",
                [0xA0] => " ", // A no-break space in Latin-1.
                _ => "\u{FFFD}",
            };
        }
        let is_title = |line: &&str| {
            line.trim_start().chars().next().is_none_or(|c| c == '#' || c.is_alphabetic())
        };
        let position = text.split_inclusive(['\n', '\r']).take_while(is_title).map(str::len).sum();
        Self { text, position }
    }

    /// The next number, which must lie in `range`.
    pub(crate) fn within(
        &mut self,
        range: RangeInclusive<u64>,
        what: Arguments,
    ) -> Result<u64, String> {
        let parse = |digits: &str| digits.parse().ok().filter(|number| range.contains(number));
        self.next(parse, format_args!("{what} ({} to {})", range.start(), range.end()))
    }

    /// The next number, which may have up to `limit` digits.
    pub(crate) fn big(&mut self, limit: usize, what: Arguments) -> Result<BigInt, String> {
        let fits = |digits: &str| digits.trim_start_matches('0').len() <= limit;
        let parse = |digits: &str| fits(digits).then(|| digits.parse().ok()).flatten();
        self.next(parse, format_args!("{what} (0 or more, up to {limit} digits)"))
    }

    fn next<T>(&mut self, parse: impl Fn(&str) -> Option<T>, what: Arguments) -> Result<T, String> {
        let rest = self.text[self.position..].trim_start();
        let word = rest.split(char::is_whitespace).next().unwrap_or_default();
        self.position = self.text.len() - rest.len() + word.len();

        let digits = word.strip_prefix('+').unwrap_or(word);
        let whole = digits.bytes().all(|byte| byte.is_ascii_digit());
        whole.then(|| parse(digits)).flatten().ok_or_else(|| {
            let before = self.text[..self.position].replace("\r\n", "\n");
            let line = 1 + before.matches(['\n', '\r']).count();
            let found = match word.char_indices().nth(32) {
                Some((cut, _)) => format!("{:?}", word[..cut].to_owned() + "..."),
                None if word.is_empty() => "the end of the input".into(),
                None => format!("{word:?}"),
            };
            format!("line {line}: expected {what}, found {found}")
        })
    }
}
