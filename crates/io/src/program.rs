//! The command line, the output and the exit code.

use crate::{Error, Reader};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// A solver as a command.
pub struct Program {
    /// The command's name.
    pub name: &'static str,
    /// Its version.
    pub version: &'static str,
    /// The input format and an example.
    pub help: &'static str,
    /// Reads the input and returns the whole output.
    pub solve: fn(&mut Reader) -> Result<String, Error>,
}

impl Program {
    /// Runs with this process's arguments.
    pub fn main(&self) -> ExitCode {
        self.run(&Vec::from_iter(std::env::args_os().skip(1)))
    }

    /// Runs with these arguments.
    pub fn run(&self, args: &[OsString]) -> ExitCode {
        let Self { name, version, help, .. } = self;
        let usage = || format!("usage: {name} [FILE | --help | --version]");
        let outcome = match (args.first().map(|arg| arg.to_string_lossy()).as_deref(), args.len()) {
            (None | Some("-"), 0 | 1) => {
                self.answer(Reader::new(io::stdin()), io::stdin().is_terminal())
            }
            (Some("-h" | "--help"), 1) => {
                print(&format!("{}\n\nReads FILE, or standard input.\n{help}", usage()))
            }
            (Some("-V" | "--version"), 1) => print(&format!("{name} {version}\n")),
            (Some(path), 1) if !path.starts_with('-') => match File::open(&args[0]) {
                Ok(file) => {
                    let typed = file.is_terminal();
                    self.answer(Reader::new(file), typed)
                }
                Err(cause) => Err(format!("cannot open {path:?}: {cause}").into()),
            },
            _ => {
                self.report(&format!("unexpected arguments {args:?}; {}", usage()));
                return ExitCode::from(2);
            }
        };
        outcome.map_or_else(
            |error| {
                self.report(&error.to_string());
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }

    /// The answer goes out before we look for leftovers, which may mean waiting for more input.
    fn answer(&self, mut reader: Reader, typed: bool) -> Result<(), Error> {
        print(&(self.solve)(&mut reader)?)?;
        if let Some(warning) = reader.finish(typed) {
            self.report(&format!("warning: {warning}"));
        }
        Ok(())
    }

    fn report(&self, message: &str) {
        let _ = writeln!(io::stderr(), "{}: {message}", self.name);
    }
}

fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the answer: {cause}").into())
        }
        _ => Ok(()),
    }
}

/// The numbers with `separator` between them and a newline after them.
pub fn join(numbers: [u64; 3], separator: &str) -> String {
    let words = numbers.map(|number| itoa::Buffer::new().format(number).to_owned());
    words.join(separator) + "\n"
}
