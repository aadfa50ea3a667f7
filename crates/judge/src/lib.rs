//! The checkers and the runner behind the `judge` command.
//!
//! The workspace's tests and benches share this library. Only the command is a stable interface.

pub mod checker;
pub mod coupon;
pub mod highjump;
mod problem;
pub mod runner;
pub mod slayers;

pub use problem::Problem;

/// Every problem.
pub const PROBLEMS: [&Problem; 3] = [&coupon::PROBLEM, &highjump::PROBLEM, &slayers::PROBLEM];
