//! Refusals that wait until pruning is over.
//!
//! A library may hold a line whose meaning no bundle can keep, in a function
//! that this program never calls. So a pass only notes the line, and the bundle
//! is refused if the line is still in it at the end.

use crate::source::{Origin, Source};
use crate::tokens::Tokens;
use anyhow::{bail, Result};
use std::cell::RefCell;

struct Doubt {
    origin: Origin,
    reason: String,
    /// A row of tokens that the bundle must hold for the doubt to stand.
    given: &'static [&'static str],
}

#[derive(Default)]
pub struct Doubts(RefCell<Vec<Doubt>>);

impl Doubts {
    pub fn add(&self, origin: &Origin, reason: impl Into<String>) {
        self.add_given(&[], origin, reason.into());
    }

    pub fn add_given(&self, given: &'static [&str], origin: &Origin, reason: String) {
        let origin = origin.clone();
        self.0.borrow_mut().push(Doubt { origin, reason, given });
    }

    pub fn check(&self, bundle: &Source) -> Result<()> {
        let t = Tokens::new(bundle)?;
        self.refuse(|doubt| bundle.holds(&doubt.origin) && t.find(doubt.given).next().is_some())
    }

    pub fn check_line(&self, line: &Origin) -> Result<()> {
        self.refuse(|doubt| doubt.origin == *line)
    }

    fn refuse(&self, stands: impl FnMut(&&Doubt) -> bool) -> Result<()> {
        match self.0.borrow().iter().find(stands) {
            Some(Doubt { origin, reason, .. }) => bail!("{origin}: {reason}"),
            None => Ok(()),
        }
    }
}
