//! Tells the drops whose moment nobody can see, such as a `Vec`'s, from all others.

use super::compare::{is_data, Walk};
use crate::ir::{Item, Program};

impl<'a> Walk<'a> {
    /// Whether a function drops something, and nobody can tell when.
    pub fn is_harmless_drop(&self, side: usize, function: Item<'a>) -> bool {
        let name = self.name(function.symbol);
        if !name.starts_with("core::ptr::drop_") && !name.ends_with("::drop::Drop>::drop") {
            return false;
        }
        if let Some(&known) = self.harmless.borrow().get(&function) {
            return known;
        }
        let program = self.programs[side];
        let calls_any = |wanted: &dyn Fn(Item<'a>) -> bool| {
            program.reachable(program.roots()).into_iter().any(wanted)
        };
        let counts_references = || {
            calls_any(&|item| {
                let name = self.name(item.symbol);
                ["<alloc::rc::", "<alloc::sync::"].iter().any(|start| name.starts_with(start))
                    && [
                        "_count",
                        "::try_unwrap",
                        "::get_mut",
                        "::make_mut",
                        "::upgrade",
                        "::into_inner",
                    ]
                    .iter()
                    .any(|end| name.ends_with(end))
            })
        };
        let is_drop = |item: Item<'a>| self.name(item.symbol).ends_with("::drop::Drop>::drop");
        let has_own_drop = || {
            self.programs[0]
                .reachable(self.programs[0].roots())
                .into_iter()
                .any(|item| is_drop(item) && self.is_own(item))
        };
        // A later edition only ever lets go of a lock or a borrow sooner.
        let may_hold_longer = self.rules.editions.iter().any(|&own| own > self.rules.edition);
        let mut drops = program.reachable(vec![function]).into_iter().filter(|&item| is_drop(item));
        let harmless = drops.all(|item| {
            let (name, is_own) = (self.name(item.symbol), self.is_own(item));
            let is = |starts: &[&str]| starts.iter().any(|start| name[1..].starts_with(start));
            if is(&["alloc::boxed::Box<dyn core::error::Error", "std::io::error::"])
                || self.only_frees(program, item)
            {
                true
            } else if is_own || name.contains("<dyn ") && has_own_drop() {
                false
            } else if is(&["alloc::rc::", "alloc::sync::"]) {
                !counts_references()
            } else if is(&["core::cell::", "std::sync::"]) {
                !may_hold_longer
            } else {
                is(&["alloc::", "core::", "hashbrown::", "<alloc::"])
            }
        });
        self.harmless.borrow_mut().insert(function, harmless);
        harmless
    }

    /// Whether a published crate's `Drop` frees memory, and touches nothing else
    /// outside the value, as that of a hash table does.
    fn only_frees(&self, program: &'a Program, drop: Item<'a>) -> bool {
        let (name, all) = (self.name(drop.symbol), program.reachable(vec![drop]));
        let krate =
            name[1..].trim_start_matches("__bundle__::").split("::").next().unwrap_or_default();
        let is_quiet = |item: &Item<'a>| {
            let name = self.name(item.symbol);
            match item.text.is_empty() {
                true => {
                    ["llvm.", "__rustc::", "core::", "<core::", "alloc::", "<alloc::", "rust_eh"]
                        .iter()
                        .any(|start| name.starts_with(start))
                }
                false => {
                    item.is_function() || is_data(item.symbol) || item.symbol.starts_with("vtable")
                }
            }
        };
        self.rules.published.contains(&krate)
            && all.iter().any(|item| item.symbol.ends_with("__rust_dealloc"))
            && all.iter().all(is_quiet)
    }
}
