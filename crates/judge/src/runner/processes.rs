//! What Linux tells of the supervisor's descendants, in `/proc`. Other systems tell nothing.

use std::collections::HashMap;
use std::fs;

/// The processes below this one, even those that left its process group.
#[derive(Default)]
pub(super) struct Descendants {
    /// For each process seen, whether it is one. As we adopt orphans, that never changes.
    known: HashMap<u32, bool>,
}

impl Descendants {
    /// The memory that they use together, if that is over `limit`.
    pub(super) fn mebibytes_over(&mut self, limit: f64) -> Option<f64> {
        let ours: Vec<u32> = all().filter(|&pid| self.includes(pid) == Some(true)).collect();
        let over = |file: &str, field: &str| {
            let each = ours.iter().filter_map(|pid| mebibytes(&format!("{pid}/{file}"), field));
            Some(each.sum()).filter(|&total| total > limit)
        };
        let resident = over("status", "VmRSS:")?;
        if ours.len() == 1 {
            return Some(resident);
        }
        // That counts a page shared after a fork once for each process. The fair share is slow to
        // read, and is read twice, as a child that is about to `exec` shows its parent's as well.
        over("smaps_rollup", "Pss:")?;
        over("smaps_rollup", "Pss:")
    }

    /// `None` if a process ended as we looked.
    fn includes(&mut self, pid: u32) -> Option<bool> {
        if let Some(&known) = self.known.get(&pid) {
            return Some(known);
        }
        let parent = parent(pid)?;
        let ours = parent == std::process::id() || (parent != 0 && self.includes(parent)?);
        self.known.insert(pid, ours);
        Some(ours)
    }
}

/// Descendants that left the process group become our children as their parents die.
#[cfg(target_os = "linux")]
pub(super) fn kill_orphans() {
    use nix::sys::signal::{kill, Signal};
    use nix::sys::wait::{wait, waitpid, WaitPidFlag};
    use nix::unistd::Pid;

    while waitpid(None, Some(WaitPidFlag::WNOHANG)).is_ok() {
        let children = all().filter(|&pid| parent(pid) == Some(std::process::id()));
        let killed =
            children.filter(|&pid| kill(Pid::from_raw(pid as i32), Signal::SIGKILL).is_ok());
        for _ in 0..killed.count() {
            let _ = wait();
        }
    }
}

/// The memory that the machine could give without swapping.
pub(super) fn free_mebibytes() -> Option<f64> {
    mebibytes("meminfo", "MemAvailable:")
}

fn all() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn parent(pid: u32) -> Option<u32> {
    number(&format!("{pid}/status"), "PPid:")?.try_into().ok()
}

fn mebibytes(file: &str, field: &str) -> Option<f64> {
    Some(number(file, field)? as f64 / 1024.0)
}

/// From a line such as `VmRSS:  1024 kB`.
fn number(file: &str, field: &str) -> Option<u64> {
    let bytes = fs::read(format!("/proc/{file}")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    text.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse().ok()
}
