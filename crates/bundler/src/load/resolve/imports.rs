//! Follows imports, which may lead through each other in a circle.

use super::{Namespace, Route, Step, Target};
use crate::load::{NodeId, Tree};
use crate::syntax::CrateId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

type Answers<Question> = RefCell<FxHashMap<Question, Rc<[Route]>>>;

/// Answers so far, and the imports being followed.
#[derive(Default)]
pub struct Memo {
    imports: Answers<(NodeId, Namespace)>,
    pub(super) names: Answers<(NodeId, &'static str, Namespace)>,
    pub(super) open: RefCell<Vec<NodeId>>,
    /// How often an import was met while another was being followed through it.
    cycles: Cell<usize>,
    /// The imports that failed on such a cycle. Each is tried again only once another
    /// has succeeded, or else n imports that lead to each other would take n! steps.
    stuck: RefCell<FxHashSet<(NodeId, Namespace)>>,
    /// What each glob imports from, once `resolve_globs` has found it.
    pub(super) globs: FxHashMap<NodeId, Rc<[Route]>>,
}

impl Memo {
    pub(in crate::load) fn forget(&mut self) {
        if !self.imports.get_mut().is_empty() || !self.names.get_mut().is_empty() {
            (self.imports, self.names) = Default::default();
        }
    }
}

impl Tree {
    /// Finds what a crate's globs import from. One may lead through another, so
    /// this repeats until no more is found. `afresh` also redoes those found before.
    pub(in crate::load) fn resolve_globs(&mut self, krate: CrateId, afresh: bool) {
        let globs = self.named("*").iter().copied().filter(|&id| self[id].krate == krate);
        let mut waiting =
            Vec::from_iter(globs.filter(|id| afresh || !self.memo.globs.contains_key(id)));
        loop {
            let found =
                Vec::from_iter(waiting.iter().map(|&id| (id, self.imported(id, Namespace::Type))));
            let before = std::mem::take(&mut waiting).len();
            for (id, routes) in found {
                match routes.is_empty() {
                    true => waiting.push(id),
                    false => _ = self.memo.globs.insert(id, routes),
                }
            }
            self.memo.forget();
            if waiting.len() == before {
                return;
            }
        }
    }

    /// Whether a word in a scope is the name of a crate, and of nothing nearer.
    pub fn names_crate(&self, import: NodeId, name: &'static str) -> bool {
        self.memo.open.borrow_mut().push(import);
        let routes = self.look_up(self.position(import), name, Namespace::Type);
        self.memo.open.borrow_mut().pop();
        self.memo.stuck.take();
        routes.iter().any(|route| matches!(route.steps[..], [Step::Crate(..)]))
    }

    /// What an import brings into one namespace.
    pub fn imported(&self, id: NodeId, namespace: Namespace) -> Rc<[Route]> {
        let import = self[id]
            .import
            .as_ref()
            .filter(|i| !i.path.is_empty() && (namespace == Namespace::Type || !i.only_type));
        let Some(import) = import else { return Rc::default() };
        let cycles = self.memo.cycles.get();
        if let Some(depth) = self.memo.open.borrow().iter().rev().position(|&open| open == id) {
            self.memo.cycles.set(cycles + depth);
            return Rc::default();
        }
        if let Some(known) = self.memo.imports.borrow().get(&(id, namespace)) {
            return known.clone();
        }
        if self.memo.stuck.borrow().contains(&(id, namespace)) {
            self.memo.cycles.set(cycles + 1);
            return Rc::default();
        }
        self.memo.open.borrow_mut().push(id);
        let mut routes = self.resolve(self.position(id), &import.path, namespace);
        // It may be from a crate that only another target depends on.
        if self[id].is_for_other_target
            && self.resolve(self.position(id), &import.path[..1], Namespace::Type).is_empty()
            && routes.is_empty()
        {
            routes.extend(import.path.last().map(|last| Route::to(Target::Outside(last.name()))));
        }
        self.memo.open.borrow_mut().pop();
        let is_macro = import.path.iter().filter(|token| token.text != "::").count() > 1;
        routes.retain(|route| {
            !matches!(route.target, Target::Procedural(_))
                || is_macro == (namespace == Namespace::Macro)
        });
        for route in &mut routes {
            // The import itself is rewritten to name the crate by its path.
            let own = Step::Crate(self.module(self[id].scope), import.path[0].name());
            route.steps.retain(|step| *step != own);
            route.steps.push(Step::Node(id));
        }
        let routes: Rc<[Route]> = routes.into();
        // A failure may be due to another import that is still being followed.
        if !routes.is_empty() || self.memo.open.borrow().is_empty() {
            self.memo.stuck.take();
        } else if self.memo.cycles.get() != cycles {
            self.memo.stuck.borrow_mut().insert((id, namespace));
            return routes;
        }
        self.memo.imports.borrow_mut().insert((id, namespace), routes.clone());
        routes
    }
}
