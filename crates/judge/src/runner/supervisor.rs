//! The process that watches one run.

use super::{End, Run};
use anyhow::{Context, Result};
use nix::sys::resource::{getrusage, UsageWho};
use nix::sys::signal::{kill, killpg, Signal};
use nix::unistd::{getgid, Pid};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

const OUTPUT_LIMIT: usize = 1 << 20;
const ERRORS_KEPT: usize = 2000;
/// The unit of `max_rss`.
const PER_MEBIBYTE: f64 = if cfg!(target_vendor = "apple") { 1_048_576.0 } else { 1024.0 };

pub(super) fn supervise(
    limit: &OsStr,
    input: &Path,
    program: &OsStr,
    args: &[OsString],
) -> Result<Run> {
    let limit = Duration::try_from_secs_f64(limit.to_string_lossy().parse()?)?;
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;

    let start = Instant::now();
    let mut child = Command::new(program)
        .args(args)
        .process_group(0)
        // Forces a real fork. After a vfork, our own pages would count as the child's peak.
        .gid(getgid().as_raw())
        .stdin(File::open(input).with_context(|| format!("cannot open {input:?}"))?)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {program:?}"))?;
    let pid = Pid::from_raw(child.id() as i32);
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipes")?;

    let (exited, ends) = mpsc::channel();
    let (flooded, abandoned) = (exited.clone(), exited.clone());
    let waiter = thread::spawn(move || {
        exited.send(match child.wait() {
            Ok(status) if status.success() => End::Success,
            Ok(status) => End::Crash(status.to_string()),
            Err(error) => End::Crash(error.to_string()),
        })
    });
    let output = thread::spawn(move || {
        let mut output = Vec::new();
        let _ = stdout.take(OUTPUT_LIMIT as u64).read_to_end(&mut output);
        if output.len() == OUTPUT_LIMIT {
            let _ = flooded.send(End::Flood);
        }
        output
    });
    let errors = thread::spawn(move || tail(stderr));
    thread::spawn(move || {
        // The judge holds the other end of this pipe for as long as it lives.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandoned.send(End::Timeout)
    });

    let end = ends.recv_timeout(limit.saturating_sub(start.elapsed())).unwrap_or(End::Timeout);
    let time = start.elapsed();
    let _ = killpg(pid, Signal::SIGKILL);
    if !waiter.is_finished() {
        let _ = kill(pid, Signal::SIGKILL);
    }
    let _ = waiter.join();
    #[cfg(target_os = "linux")]
    kill_orphans();

    let output = output.join().unwrap_or_default();
    Ok(Run {
        end: match end {
            _ if output.len() == OUTPUT_LIMIT => End::Flood,
            _ if time > limit => End::Timeout,
            end => end,
        },
        time,
        mebibytes: getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 / PER_MEBIBYTE,
        output,
        errors: errors.join().unwrap_or_default(),
    })
}

/// Descendants that left the process group become our children as their parents die.
#[cfg(target_os = "linux")]
fn kill_orphans() {
    use nix::sys::wait::{wait, waitpid, WaitPidFlag};

    let me = std::process::id().to_string();
    let child = |entry: std::fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let parent = stat.rsplit_once(')')?.1.split_whitespace().nth(1)?;
        (parent == me).then(|| Pid::from_raw(pid))
    };
    while waitpid(None, Some(WaitPidFlag::WNOHANG)).is_ok() {
        let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let killed = processes.filter_map(child).filter(|&pid| kill(pid, Signal::SIGKILL).is_ok());
        for _ in 0..killed.count() {
            let _ = wait();
        }
    }
}

/// Drains a stream and keeps its end.
fn tail(mut stream: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 1 << 16]);
    while let Ok(len @ 1..) = stream.read(&mut buffer) {
        kept.extend(&buffer[..len]);
        kept.drain(..kept.len().saturating_sub(ERRORS_KEPT));
    }
    String::from_utf8_lossy(&kept).into_owned()
}
