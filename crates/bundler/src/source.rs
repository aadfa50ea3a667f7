//! Text that remembers where each piece of it was written.
//!
//! Every pass edits source text instead of printing a syntax tree. What a pass
//! does not touch (literals, comments, the author's line breaks) therefore
//! cannot change, and a fault found in the finished bundle can still be
//! reported at its original file and line.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

/// A line of an original file, as part of one crate.
#[derive(Clone, PartialEq)]
pub struct Origin {
    pub krate: usize,
    pub file: Rc<Path>,
    pub line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

#[derive(Clone)]
pub struct Source {
    pub text: String,
    /// Each origin holds from its offset to the next. The first is at zero.
    marks: Vec<(usize, Origin)>,
}

impl Source {
    pub fn new(krate: usize, file: &Path, text: String) -> Self {
        let file: Rc<Path> = file.into();
        let starts = text.match_indices('\n').map(|(at, _)| at + 1);
        let marks = [0].into_iter().chain(starts).zip(1..).map(|(at, line)| {
            let file = file.clone();
            (at, Origin { krate, file, line })
        });
        let marks = marks.collect();
        Self { text, marks }
    }

    pub fn origin(&self, offset: usize) -> &Origin {
        &self.marks[self.marks.partition_point(|mark| mark.0 <= offset) - 1].1
    }

    /// Whether anything but white space is left of an original line.
    pub fn holds(&self, origin: &Origin) -> bool {
        let ends = self.marks[1..].iter().map(|mark| mark.0);
        let mut pieces = self.marks.iter().zip(ends.chain([self.text.len()]));
        pieces
            .any(|((start, from), end)| from == origin && !self.text[*start..end].trim().is_empty())
    }

    pub fn append(&mut self, other: &Source) {
        self.copy(other, 0..other.text.len());
    }

    pub fn slice(&self, range: Range<usize>) -> Source {
        let (text, marks) = Default::default();
        let mut slice = Source { text, marks };
        slice.copy(self, range);
        slice
    }

    pub fn between(&self, before: &str, after: &str) -> Source {
        let mut edits = Edits::default();
        edits.insert(0, before);
        edits.insert(self.text.len(), after);
        self.edited(edits)
    }

    /// Applies all edits at once. One that starts inside another is dropped,
    /// except that a removal still reaches its end.
    pub fn edited(&self, Edits(mut edits): Edits) -> Source {
        edits.sort_by_key(|(at, _)| (at.start, !at.is_empty(), Reverse(at.end)));
        let (text, marks) = Default::default();
        let mut result = Source { text, marks };
        let mut done = 0;
        for (range, change) in edits {
            if range.start < done {
                if matches!(&change, Change::Text(text) if text.is_empty()) {
                    done = done.max(range.end);
                }
                continue;
            }
            result.copy(self, done..range.start);
            match change {
                Change::Text(text) => {
                    result.mark(self.origin(range.start));
                    result.text += &text;
                }
                Change::Source(source) => result.append(&source),
            }
            done = range.end;
        }
        result.copy(self, done..self.text.len());
        result
    }

    fn mark(&mut self, origin: &Origin) {
        self.marks.push((self.text.len(), origin.clone()));
    }

    fn copy(&mut self, other: &Source, range: Range<usize>) {
        self.mark(other.origin(range.start));
        let first = other.marks.partition_point(|mark| mark.0 <= range.start);
        let inside = other.marks[first..].iter().take_while(|m| m.0 < range.end);
        let base = self.text.len();
        self.marks.extend(inside.map(|(at, origin)| (base + at - range.start, origin.clone())));
        self.text += &other.text[range];
    }
}

enum Change {
    Text(String),
    Source(Source),
}

/// Changes to one source, all in terms of its byte offsets before any of them.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Change)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, Change::Text(text.into())));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn splice(&mut self, range: Range<usize>, source: Source) {
        self.0.push((range, Change::Source(source)));
    }

    /// Removes a range of `text`, and its lines if nothing else is on them.
    pub fn remove(&mut self, text: &str, range: Range<usize>) {
        let before = text[..range.start].trim_end_matches([' ', '\t']);
        let after = text[range.end..].trim_start_matches([' ', '\t']);
        let end = text.len() - after.len();
        let starts_line = before.is_empty() || before.ends_with('\n');
        match (starts_line, after.starts_with('\n')) {
            (true, true) => self.replace(before.len()..end + 1, ""),
            (false, true) => self.replace(before.len()..end, ""),
            (true, false) => self.replace(range.start..end, ""),
            (false, false) if before.len() < range.start => self.replace(range.start..end, ""),
            (false, false) => self.replace(range, ""),
        }
    }
}

/// The white space that begins the line holding `offset`.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
    &line[..line.len() - line.trim_start().len()]
}
