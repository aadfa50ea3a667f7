//! Runs someone's program once, measures it, and leaves nothing of it behind.
//!
//! Each run has its own supervisor, a second copy of this executable. Being small and fresh, it
//! adds nothing to the peak memory that a child inherits; and it outlives a judge that is
//! interrupted just long enough to clean up.

mod processes;
mod supervisor;

use crate::show::printable;
use anyhow::{anyhow, Context, Result};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const SUPERVISE: &str = "--supervise";

/// What a run may use.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Limits {
    /// Wall-clock time.
    pub time: Duration,
    /// Resident memory, and the size of the stack. Without it, the program has a stack of 1 GiB,
    /// and is stopped at 4 GiB or at half of the machine's free memory.
    pub mebibytes: Option<u64>,
    /// The length of output at which it is stopped.
    pub output: usize,
}

impl Limits {
    /// A limit on time, and on the rest only what protects the machine.
    pub fn time(time: Duration) -> Self {
        Self { time, mebibytes: None, output: 256 << 20 }
    }
}

/// How a run ended.
#[derive(Debug, Deserialize, Serialize)]
pub enum End {
    /// Exit code 0.
    Success,
    /// Another exit code.
    Exit(i32),
    /// A signal, in words.
    Signal(String),
    /// Still running at this time limit.
    Timeout(Duration),
    /// Used more than this many MiB.
    OutOfMemory(u64),
    /// Stopped for printing far more than any answer takes.
    Flood,
}

impl Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Success => write!(f, "exit status: 0"),
            Self::Exit(code) => write!(f, "exit status: {code}"),
            Self::Signal(words) => write!(f, "{words}"),
            Self::Timeout(limit) => write!(f, "still running after {limit:?}"),
            Self::OutOfMemory(limit) => write!(f, "used more than {limit} MiB"),
            Self::Flood => write!(f, "stopped for too much output"),
        }
    }
}

/// What a program did.
#[derive(Debug, Deserialize, Serialize)]
pub struct Run {
    /// How it ended.
    pub end: End,
    /// Wall-clock time.
    pub time: Duration,
    /// Peak resident memory of its largest process, or of all if together they broke the limit.
    pub mebibytes: f64,
    /// Its standard output, which the supervisor sends as raw bytes after the rest.
    #[serde(skip)]
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub errors: String,
}

impl Run {
    /// `message`, then the end of standard error if there is any.
    pub(crate) fn with_errors(&self, message: impl Display) -> String {
        match self.errors.trim_end() {
            "" => message.to_string(),
            errors => format!("{message}\nstandard error:\n{}", printable(errors)),
        }
    }
}

/// Runs `command` with the file `input` as its standard input. Fails if it cannot be started.
pub fn run(command: &[OsString], input: &Path, limits: Limits) -> Result<Run> {
    let mut supervisor = Command::new(std::env::current_exe()?)
        .args([SUPERVISE, &serde_json::to_string(&limits)?])
        .arg(input)
        .args(command)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot start a supervisor")?;
    let _lifeline = supervisor.stdin.take();
    let mut pipe = BufReader::new(supervisor.stdout.take().context("no pipe")?);
    let (mut report, mut output) = (String::new(), Vec::new());
    pipe.read_line(&mut report)?;
    pipe.read_to_end(&mut output)?;
    let status = supervisor.wait()?;
    anyhow::ensure!(status.success(), "the supervisor ended without a report: {status}");
    let run = serde_json::from_str::<Result<Run, String>>(&report)?.map_err(|why| anyhow!(why))?;
    Ok(Run { output, ..run })
}

/// The first call in the `main` of any executable that uses [`run`]. In a supervisor, it does
/// not return.
pub fn supervise_if_asked() {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let [flag, limits, input, program, args @ ..] = &args[..] {
        if flag == SUPERVISE {
            let run = serde_json::from_slice(limits.as_encoded_bytes())
                .map_err(Into::into)
                .and_then(|limits| supervisor::supervise(limits, input.as_ref(), program, args));
            std::process::exit(report(run.map_err(|error| format!("{error:#}"))).is_err().into());
        }
    }
}

/// One line of JSON, then the program's output.
fn report(run: Result<Run, String>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}", serde_json::to_string(&run)?)?;
    out.write_all(&run.map_or(Vec::new(), |run| run.output))?;
    out.flush()
}
