//! The process that watches one run.
//!
//! Memory is watched, and not capped with `RLIMIT_AS`: Java, Go and the sanitizers reserve far
//! more than they touch, and a refused allocation would look like any other crash.

use super::processes::{self, Descendants};
use super::{End, Limits, Run};
use anyhow::{Context, Result};
use nix::sys::resource::{getrlimit, getrusage, setrlimit, Resource, UsageWho};
use nix::sys::signal::{kill, killpg, Signal};
use nix::unistd::{getgid, Pid};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// How often memory is looked at. A runaway gains a few tens of MiB in that time.
const TICK: Duration = Duration::from_millis(10);
const DEFAULT_STACK_MEBIBYTES: u64 = 1024;
/// Where a program with no memory limit is stopped.
const RUNAWAY_MEBIBYTES: u64 = 4096;
const ERROR_BYTES_KEPT: usize = 2000;
const ERROR_LINES_KEPT: usize = 30;
/// The unit of `max_rss`.
const PER_MEBIBYTE: f64 = if cfg!(target_vendor = "apple") { 1_048_576.0 } else { 1024.0 };

pub(super) fn supervise(
    limits: Limits,
    input: &Path,
    program: &OsStr,
    args: &[OsString],
) -> Result<Run> {
    let spare = processes::free_mebibytes().map_or(u64::MAX, |free| free as u64 / 2);
    let memory_limit = limits.mebibytes.unwrap_or(RUNAWAY_MEBIBYTES.min(spare));
    // Each new thread reserves a stack of this size too, which fails if the machine has less.
    set_stack(limits.mebibytes.unwrap_or(DEFAULT_STACK_MEBIBYTES).min(spare))?;
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;

    let start = Instant::now();
    let mut child = spawn(program, args, input)?;
    let pid = Pid::from_raw(child.id() as i32);
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipes")?;

    let (sender, ends) = mpsc::channel();
    let exited = move |end| drop(sender.send((end, start.elapsed())));
    let (flooded, abandoned) = (exited.clone(), exited.clone());
    let waiter = thread::spawn(move || exited(wait(child)));
    let output = thread::spawn(move || {
        let mut output = Vec::new();
        let _ = stdout.take(limits.output as u64).read_to_end(&mut output);
        if output.len() == limits.output {
            flooded(End::Flood);
        }
        output
    });
    let errors = thread::spawn(move || tail(stderr));
    thread::spawn(move || {
        // The judge holds the other end of this pipe for as long as it lives.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandoned(End::Timeout(limits.time));
    });

    let (mut descendants, mut excess) = (Descendants::default(), None);
    let (end, time) = loop {
        let left = limits.time.saturating_sub(start.elapsed());
        if let Ok(ended) = ends.recv_timeout(left.min(TICK)) {
            break ended;
        } else if left <= TICK {
            break (End::Timeout(limits.time), start.elapsed());
        }
        excess = descendants.mebibytes_over(memory_limit as f64);
        if excess.is_some() {
            break (End::OutOfMemory(memory_limit), start.elapsed());
        }
    };
    let _ = killpg(pid, Signal::SIGKILL);
    if !waiter.is_finished() {
        let _ = kill(pid, Signal::SIGKILL);
    }
    let _ = waiter.join();
    #[cfg(target_os = "linux")]
    processes::kill_orphans();

    // The kernel's own figure has any peak that fell between two looks.
    let largest = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 / PER_MEBIBYTE;
    let mebibytes = largest.max(excess.unwrap_or(0.0));
    let output = output.join().unwrap_or_default();
    let end = match end {
        _ if mebibytes > memory_limit as f64 => End::OutOfMemory(memory_limit),
        _ if output.len() == limits.output => End::Flood,
        _ if time > limits.time => End::Timeout(limits.time),
        end => end,
    };
    Ok(Run { end, time, mebibytes, output, errors: errors.join().unwrap_or_default() })
}

/// For the programs that we start, as far as the system allows.
fn set_stack(mebibytes: u64) -> Result<()> {
    let (_, most) = getrlimit(Resource::RLIMIT_STACK)?;
    setrlimit(Resource::RLIMIT_STACK, most.min(mebibytes << 20), most)
        .context("cannot set the stack")
}

fn spawn(program: &OsStr, args: &[OsString], input: &Path) -> Result<Child> {
    Command::new(program)
        .args(args)
        .process_group(0)
        // Forces a real fork. After a vfork, our own pages would count as the child's peak.
        .gid(getgid().as_raw())
        .stdin(File::open(input).with_context(|| format!("cannot open {input:?}"))?)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {program:?}"))
}

fn wait(mut child: Child) -> End {
    match child.wait() {
        Ok(status) if status.success() => End::Success,
        Ok(status) => status.code().map_or_else(|| End::Signal(status.to_string()), End::Exit),
        Err(error) => End::Signal(error.to_string()),
    }
}

/// Drains a stream and keeps its end.
fn tail(mut stream: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 1 << 16]);
    while let Ok(len @ 1..) = stream.read(&mut buffer) {
        kept.extend(&buffer[..len]);
        kept.drain(..kept.len().saturating_sub(ERROR_BYTES_KEPT));
    }
    let text = String::from_utf8_lossy(&kept);
    let start = text.rmatch_indices('\n').nth(ERROR_LINES_KEPT).map_or(0, |(end, _)| end + 1);
    text[start..].into()
}
