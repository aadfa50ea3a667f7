//! The reader on arbitrary bytes, arbitrary read sizes and failing sources.

use judge_io::Reader;
use judge_problems::Rng;
use std::io::{self, Read};

/// Delivers up to `most` bytes a read, and is sometimes interrupted.
struct Trickle<'a> {
    bytes: &'a [u8],
    most: usize,
    rng: Rng,
}

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.rng.below(10) == 0 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let len = out.len().min(1 + self.rng.below(self.most));
        self.bytes.read(&mut out[..len])
    }
}

fn trickle(bytes: &[u8], most: usize) -> Reader<'_> {
    let rng = Rng::new(bytes.len() as u64);
    Reader::new(Trickle { bytes, most, rng })
}

/// Everything read up to the first error, and that error.
fn transcript(mut reader: Reader, method: usize) -> (Vec<String>, String) {
    let (mut seen, mut out) = (Vec::new(), [0; 100]);
    loop {
        let step = match method {
            0 => reader.number(1..=u64::MAX, format_args!("it")).map(|n| seen.push(n.to_string())),
            1 => (reader.digits(50, format_args!("it")))
                .map(|digits| seen.push(String::from_utf8(digits.into()).unwrap())),
            _ => (reader.numbers(5000, &mut out, format_args!("it")))
                .map(|batch| seen.extend(batch.iter().map(u32::to_string))),
        };
        if let Err(error) = step {
            return (seen, format!("{error}; {:?}", reader.finish(false)));
        }
    }
}

#[test]
fn arbitrary_bytes_never_panic_and_read_sizes_change_nothing() {
    let pieces: [&[u8]; 16] = [
        b"\n",
        b"\r",
        b"\t",
        b"+",
        b"-",
        b"#",
        b"x",
        b"\x1A",
        b"\xC2\xA0",
        b"\xE2\x80",
        b"\xEF\xBB\xBF",
        b"\xFF\xFE",
        b"\xFE\xFF",
        b"7\0",
        &[b'0'; 40],
        &[b'9'; 19],
    ];
    let mut rng = Rng::new(1);
    for round in 0..30_000 {
        let calm = 2 + rng.below(6).pow(3);
        let mut bytes = Vec::new();
        for _ in 0..rng.below(3 * calm) {
            match rng.below(calm) {
                0 if rng.below(4) == 0 => bytes.push(rng.bits() as u8),
                0 => bytes.extend(pieces[rng.below(pieces.len())]),
                _ => bytes.extend(format!("{} ", rng.below(5010)).bytes()),
            }
        }
        let whole = transcript(Reader::new(&bytes[..]), round % 3);
        assert!(whole.1.starts_with("line ") && !whole.1.contains(char::is_control), "{whole:?}");
        let pieces = transcript(trickle(&bytes, 1 + rng.below(12).pow(2)), round % 3);
        assert_eq!(whole, pieces, "{bytes:?}");
    }
}

#[test]
fn long_numbers_survive_any_read_size() {
    let mut rng = Rng::new(2);
    let numbers: Vec<String> = (0..12).map(|_| "123".repeat(1 + rng.below(33_333))).collect();
    let text = numbers.join(&format!("\r\n+{}", "0".repeat(70_000)));
    for most in [1, 5000, 1 << 20] {
        let mut reader = trickle(text.as_bytes(), most);
        for number in &numbers {
            assert!(reader.digits(100_000, format_args!("it")).unwrap() == number.as_bytes());
        }
        assert_eq!(reader.finish(false), None);
    }
}

#[test]
fn a_number_cut_short_by_a_failed_read_is_not_believed() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(io::ErrorKind::TimedOut, "the disk is gone"))
        }
    }
    let (seen, error) = transcript(Reader::new(b"12\n34".chain(Broken)), 0);
    assert_eq!(seen, ["12"]);
    assert!(error.starts_with("line 2: cannot read it: the disk is gone"), "{error}");
}

#[test]
fn an_endless_token_is_refused() {
    for byte in [0, b'7', 0xFF] {
        let (seen, error) = transcript(Reader::new(b"1 ".chain(io::repeat(byte))), 1);
        assert_eq!(seen, ["1"]);
        assert!(error.starts_with("line 1: expected it") && error.contains("...\""), "{error}");
    }
}
