//! Finds one name in a scope: among its items, its globs and the macros before it.

use super::{Namespace, Position, Route, Step, Target};
use crate::load::{Extern, NodeId, Tree};
use crate::syntax::items::Role;
use crate::syntax::{CrateId, Tokens};
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Tree {
    /// A name by itself. `_` finds all nameless imports, and `*` all globs from outside.
    pub fn look_up(&self, at: Position, name: &'static str, namespace: Namespace) -> Vec<Route> {
        let mut found = Vec::new();
        if namespace == Namespace::Macro {
            for id in self.macros_in_scope(at.macros, name) {
                found.push(Route::to(Target::Node(id)));
                let is_shared = |up: NodeId| self.lineage(at.scope).any(|around| around == up);
                if !self.lineage(id).any(|up| self[up].is_conditional && !is_shared(up)) {
                    return found;
                }
            }
        }
        let (module, krate) = (self.module(at.scope), self[at.scope].krate);
        let mut scope = at.scope;
        while found.is_empty() {
            found.extend_from_slice(&self.in_own_scope(scope, name, namespace));
            if scope == module {
                break;
            }
            scope = self[scope].scope;
        }
        if found.is_empty() && namespace == Namespace::Type {
            let target = self.extern_crate(krate, name);
            found
                .extend(target.map(|target| Route::to(target).after(&[Step::Crate(module, name)])));
        } else if found.is_empty() && namespace == Namespace::Macro {
            found = self.used_macro(module, name);
        }
        found
    }

    pub(super) fn extern_crate(&self, krate: CrateId, name: &'static str) -> Option<Target> {
        Some(match self.externs.get(&(krate, name)) {
            Some(Extern::Crate(id)) if self.excluded.contains(id) => Target::Outside(name),
            Some(Extern::Crate(id)) if self.procedural.contains(id) => Target::Procedural(*id),
            Some(Extern::Crate(id)) => Target::Node(*self.roots.get(id)?),
            Some(Extern::Builtin(name)) => Target::Outside(name),
            None => return matches!(name, "std" | "core").then_some(Target::Outside(name)),
        })
    }

    /// Latest first. A call that was expanded late stands for the macros that it defines.
    fn macros_in_scope(&self, latest: Option<NodeId>, name: &'static str) -> Vec<NodeId> {
        let mut found = Vec::new();
        for id in std::iter::successors(latest, |&id| self[id].macros) {
            let defined = if self[id].role == Role::Call { self.members(id) } else { vec![id] };
            let is_it = |id: &NodeId| self[*id].role == Role::Macro && self[*id].name == name;
            found.extend(defined.into_iter().rev().filter(is_it));
        }
        found
    }

    fn used_macro(&self, module: NodeId, name: &'static str) -> Vec<Route> {
        for &id in self.macro_uses.get(&self[module].krate).into_iter().flatten().rev() {
            let item = &self[self[id].parent.unwrap_or(id)];
            let list =
                crate::syntax::attributes::find(&item.tokens, "macro_use").unwrap_or_default();
            let is_asked =
                list.len() < 2 || list.inside(1).iter().any(|token| token.name() == name);
            let root = self.imported(id, Namespace::Type).first().and_then(Route::node);
            let found = root
                .filter(|_| is_asked)
                .map(|root| self.in_module(root, name, Namespace::Macro, module));
            if let Some(found) = found.filter(|found| !found.is_empty()) {
                let step = Step::MacroUse(module, name, item.tokens[item.keyword + 2].name());
                return found.into_iter().map(|route| route.after(&[step])).collect();
            }
        }
        Vec::new()
    }

    fn in_own_scope(&self, scope: NodeId, name: &'static str, namespace: Namespace) -> Rc<[Route]> {
        let is_settled = self.memo.open.borrow().is_empty();
        let key = (scope, name, namespace);
        if let Some(known) = self.memo.names.borrow().get(&key).filter(|_| is_settled) {
            return known.clone();
        }
        let routes: Rc<[Route]> = self.in_module(scope, name, namespace, scope).into();
        if is_settled {
            self.memo.names.borrow_mut().insert(key, routes.clone());
        }
        routes
    }

    pub(super) fn in_module(
        &self,
        module: NodeId,
        name: &'static str,
        namespace: Namespace,
        from: NodeId,
    ) -> Vec<Route> {
        match self.named(name) {
            [] => Vec::new(),
            _ => self.search(module, (name, namespace), Some(from), &mut FxHashMap::default()),
        }
    }

    /// `from` is the innermost module around all who must see the name, if they
    /// are in one crate.
    fn search(
        &self,
        module: NodeId,
        wanted: (&'static str, Namespace),
        from: Option<NodeId>,
        seen: &mut FxHashMap<(NodeId, Option<NodeId>), Vec<Route>>,
    ) -> Vec<Route> {
        let (name, namespace) = wanted;
        let sees = |id: NodeId| match self[id].visible_in {
            None => true,
            Some(within) => from.is_some_and(|from| self.lineage(from).any(|up| up == within)),
        };
        let (mut found, mut hides_globs) = (Vec::new(), false);
        seen.insert((module, from), Vec::new());
        // A name that cannot be seen matters only in that it hides a glob's.
        let has_globs = self.bound(module, "*").iter().any(|&glob| sees(glob));
        for &id in self.bound(module, name).iter().filter(|&&id| has_globs || sees(id)) {
            let mut routes = self.meanings(id, name, namespace);
            routes.retain(|route| name != "*" || route.node().is_none());
            // What `std` has under a name may well be in another namespace.
            let is_sure =
                routes.iter().any(|route| route.node().is_some() || namespace == Namespace::Type);
            let is_always =
                self.lineage(id).take_while(|&up| up != module).all(|up| !self[up].is_conditional);
            hides_globs |= is_sure && is_always && !matches!(name, "_" | "*");
            if sees(id) {
                found.extend(routes);
            }
        }
        let globs = if hides_globs || matches!(name, "std" | "core") {
            &[]
        } else {
            self.bound(module, "*")
        };
        let around = from.and_then(|from| {
            self.lineage(from).find(|&up| self.lineage(module).any(|id| id == up))
        });
        for &glob in globs.iter().filter(|&&glob| sees(glob)) {
            for source in self.memo.globs.get(&glob).into_iter().flat_map(|routes| routes.iter()) {
                let Some(inner) = source.node() else { continue };
                // One way to an item is enough, unless a `cfg` may close it.
                let routes = match seen.get(&(inner, around)) {
                    None => self.search(inner, wanted, around, seen),
                    Some(known)
                        if !known.is_empty()
                            && self.lineage(glob).any(|up| self[up].is_conditional) =>
                    {
                        known.clone()
                    }
                    Some(_) => Vec::new(),
                };
                found.extend(
                    routes
                        .into_iter()
                        .map(|route| route.after(&source.steps).after(&[Step::Node(inner)])),
                );
            }
        }
        if !found.is_empty() {
            seen.insert((module, from), found.clone());
        }
        found
    }

    /// What one binding of a name means in one namespace.
    fn meanings(&self, id: NodeId, name: &'static str, namespace: Namespace) -> Vec<Route> {
        let (node, route) = (&self[id], Route::to(Target::Node(id)));
        let fits = match node.role {
            Role::Import if name == "*" => {
                return self.memo.globs.get(&id).map_or(Vec::new(), |routes| routes.to_vec())
            }
            Role::Import => return self.imported(id, namespace).to_vec(),
            Role::Macro if namespace == Namespace::Macro => {
                return vec![route.after(&[Step::Export(id)])]
            }
            Role::Module | Role::Trait | Role::Alias => namespace == Namespace::Type,
            Role::Function | Role::Constant => namespace == Namespace::Value,
            // A unit or a tuple struct is a value too, and so is a variant.
            Role::Type if node.name == name && node.body().is_some() => {
                namespace == Namespace::Type
            }
            Role::Type | Role::Call => namespace != Namespace::Macro,
            _ => false,
        };
        Vec::from_iter(fits.then_some(route))
    }
}
