//! A window on the input, as UTF-8.

use std::io::{self, BufReader, Read};

/// Bytes per read. Touching fresh memory costs more than a few extra reads.
const CHUNK: usize = 32 << 10;

pub(crate) struct Source<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    ended: bool,
    /// What ended the input early.
    pub(crate) failure: Option<io::Error>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(input: impl Read + 'a) -> Self {
        let mut source = Self {
            input: Box::new(input),
            buffer: vec![0; CHUNK + CHUNK / 4],
            start: 0,
            end: 0,
            ended: false,
            failure: None,
        };
        if source.has(0, b"\xEF\xBB\xBF") {
            source.advance(3);
        } else if source.has(0, b"\xFF\xFE") {
            source.transcode(u16::from_le_bytes);
        } else if source.has(0, b"\xFE\xFF") {
            source.transcode(u16::from_be_bytes);
        }
        source
    }

    fn transcode(&mut self, unit: fn([u8; 2]) -> u16) {
        let seen = io::Cursor::new(self.window()[2..].to_vec());
        let unseen = std::mem::replace(&mut self.input, Box::new(io::empty()));
        self.input = Box::new(Utf16(BufReader::new(seen.chain(unseen)), unit));
        self.start = self.end;
    }

    /// What has been read but not yet passed.
    #[inline]
    pub(crate) fn window(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Passes `len` bytes of the window, and returns them.
    #[inline]
    pub(crate) fn advance(&mut self, len: usize) -> &[u8] {
        self.start += len;
        &self.buffer[self.start - len..self.start]
    }

    /// The byte at `offset`, reading no more than it takes.
    #[inline]
    pub(crate) fn peek(&mut self, offset: usize) -> Option<u8> {
        while self.start + offset >= self.end && !self.ended {
            self.fill();
        }
        self.window().get(offset).copied()
    }

    pub(crate) fn has(&mut self, offset: usize, bytes: &[u8]) -> bool {
        (offset..).zip(bytes).all(|(at, &byte)| self.peek(at) == Some(byte))
    }

    #[cold]
    fn fill(&mut self) {
        if self.buffer.len() - self.end < CHUNK / 2 {
            // The kernel copies fastest to the start of a cache line, so end the window at one.
            let len = self.end - self.start;
            self.buffer.resize(self.buffer.len().max(len + 64 + CHUNK), 0);
            let start = (self.buffer.as_ptr() as usize + len).wrapping_neg() % 64;
            self.buffer.copy_within(self.start..self.end, start);
            (self.start, self.end) = (start, start + len);
        }
        let limit = self.buffer.len().min(self.end + CHUNK);
        match self.input.read(&mut self.buffer[self.end..limit]) {
            Ok(len) => (self.end, self.ended) = (self.end + len, len == 0),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => (self.failure, self.ended) = (Some(error), true),
        }
    }
}

/// UTF-16 to UTF-8. A surrogate or a stray last byte is no part of a number, and becomes U+FFFD.
struct Utf16<R>(BufReader<R>, fn([u8; 2]) -> u16);

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut len = 0;
        while len + 3 <= out.len() && (len == 0 || self.0.buffer().len() >= 2) {
            let mut bytes = self.0.by_ref().bytes();
            let Some(first) = bytes.next().transpose()? else {
                break;
            };
            let unit = bytes.next().transpose()?.map(|second| self.1([first, second]));
            let letter = unit.and_then(|unit| char::from_u32(unit.into()));
            len += letter.unwrap_or('\u{FFFD}').encode_utf8(&mut out[len..]).len();
        }
        Ok(len)
    }
}
