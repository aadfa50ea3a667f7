//! Refusals that wait until pruning is over.
//!
//! A library may hold a line whose meaning no bundle can keep, in a function
//! that this program never calls. So a pass only notes the line, and the bundle
//! is refused if the line is still in it at the end.

use crate::source::{Origin, Source};
use anyhow::{bail, Result};
use std::cell::RefCell;

#[derive(Default)]
pub struct Doubts(RefCell<Vec<(Origin, String)>>);

impl Doubts {
    pub fn add(&self, origin: &Origin, reason: impl Into<String>) {
        self.0.borrow_mut().push((origin.clone(), reason.into()));
    }

    pub fn check(&self, bundle: &Source) -> Result<()> {
        self.refuse(|origin| bundle.holds(origin))
    }

    pub fn check_line(&self, line: &Origin) -> Result<()> {
        self.refuse(|origin| origin == line)
    }

    fn refuse(&self, matters: impl Fn(&Origin) -> bool) -> Result<()> {
        match self.0.borrow().iter().find(|doubt| matters(&doubt.0)) {
            Some((origin, reason)) => bail!("{origin}: {reason}"),
            None => Ok(()),
        }
    }
}
