//! Runs someone's program once, measures it, and leaves nothing of it behind.
//!
//! Each run has its own supervisor, a second copy of this executable. Being small and fresh, it
//! adds nothing to the peak memory that a child inherits; and it outlives a judge that is
//! interrupted just long enough to clean up.

mod supervisor;

use anyhow::{anyhow, Context, Result};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const SUPERVISE: &str = "--supervise";

/// What a run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Wall-clock time.
    pub time: Duration,
}

impl Limits {
    /// A limit on time alone.
    pub fn time(time: Duration) -> Self {
        Self { time }
    }
}

/// How a run ended.
#[derive(Debug, Deserialize, Serialize)]
pub enum End {
    /// Exit code 0.
    Success,
    /// Another exit code or a signal, in words.
    Crash(String),
    /// Still running at the time limit.
    Timeout,
    /// Stopped for printing far more than any answer takes.
    Flood,
}

/// What a program did.
#[derive(Debug, Deserialize, Serialize)]
pub struct Run {
    /// How it ended.
    pub end: End,
    /// Wall-clock time.
    pub time: Duration,
    /// Peak resident memory of its largest process.
    pub mebibytes: f64,
    /// Its standard output.
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub errors: String,
}

/// Runs `command` with the file `input` as its standard input. Fails if it cannot be started.
pub fn run(command: &[OsString], input: &Path, limits: Limits) -> Result<Run> {
    let mut supervisor = Command::new(std::env::current_exe()?)
        .args([SUPERVISE, &limits.time.as_secs_f64().to_string()])
        .arg(input)
        .args(command)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot start a supervisor")?;
    let _lifeline = supervisor.stdin.take();
    let report = supervisor.wait_with_output()?.stdout;
    let report: Result<Run, String> =
        serde_json::from_slice(&report).context("the supervisor ended without a report")?;
    report.map_err(|why| anyhow!(why))
}

/// The first call in the `main` of any executable that uses [`run`]. In a supervisor, it does
/// not return.
pub fn supervise_if_asked() {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let [flag, limit, input, program, args @ ..] = &args[..] {
        if flag == SUPERVISE {
            let report = supervisor::supervise(limit, input.as_ref(), program, args);
            let report = report.map_err(|error| format!("{error:#}"));
            let out = std::io::BufWriter::new(std::io::stdout());
            std::process::exit(serde_json::to_writer(out, &report).is_err().into());
        }
    }
}
