//! The command line, the output and the exit code.

use crate::{Error, Reader};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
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
        let usage = format!("usage: {name} [FILE | --help | --version]");
        let arg = args.first().map_or("-".into(), |arg| arg.to_string_lossy());
        let outcome = match (&*arg, args.len() <= 1) {
            ("-", true) => self.answer(io::stdin()),
            ("-h" | "--help", true) => print(&format!("{usage}\n{help}")),
            ("-V" | "--version", true) => print(&format!("{name} {version}\n")),
            (path, true) if !path.starts_with('-') => match File::open(&args[0]) {
                Ok(file) => self.answer(file),
                Err(cause) => Err(format!("cannot open {path:?}: {cause}").into()),
            },
            _ => return self.report(2, format!("unexpected arguments {args:?}; {usage}")),
        };
        outcome.map_or_else(|error| self.report(1, error.to_string()), |()| ExitCode::SUCCESS)
    }

    /// The answer goes out before we look for leftovers, which may mean waiting for more input.
    fn answer(&self, input: impl Read + IsTerminal) -> Result<(), Error> {
        let typed = input.is_terminal();
        let mut reader = Reader::new(input);
        print(&(self.solve)(&mut reader)?)?;
        if let Some(warning) = reader.finish(typed) {
            self.report(0, format!("warning: {warning}"));
        }
        Ok(())
    }

    fn report(&self, code: u8, message: String) -> ExitCode {
        let _ = writeln!(io::stderr(), "{}: {message}", self.name);
        code.into()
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
