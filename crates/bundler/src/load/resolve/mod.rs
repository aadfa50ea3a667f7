//! What a path means.
//!
//! This follows Rust's rules for modules, imports, globs, privacy and the three
//! namespaces. Where a `cfg` leaves a choice, it gives every alternative. It knows
//! nothing of types, so it stops at one: `Vec<T>::new` is the compiler's to resolve.

mod imports;
mod scopes;

pub use imports::Memo;

use super::{NodeId, Tree};
use crate::syntax::items::Role;
use crate::syntax::{CrateId, Token, Tokens};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

pub const NAMESPACES: [Namespace; 3] = [Namespace::Type, Namespace::Value, Namespace::Macro];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Node(NodeId),
    /// Something of `std` or of an excluded crate, by its own name.
    Outside(&'static str),
    /// Something of a crate of procedural macros.
    Procedural(CrateId),
}

/// What a path needs on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A module or an import.
    Node(NodeId),
    /// A macro's `#[macro_export]`.
    Export(NodeId),
    /// A crate by its bare name, in a module.
    Crate(NodeId, &'static str),
    /// A macro by its bare name, in a module, from the `#[macro_use] extern crate` of a name.
    MacroUse(NodeId, &'static str, &'static str),
}

#[derive(Clone, Debug)]
pub struct Route {
    pub target: Target,
    pub steps: Vec<Step>,
    /// How many of the path's segments come after the target.
    pub left: usize,
}

/// Where a path stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub scope: NodeId,
    pub macros: Option<NodeId>,
}

impl Route {
    fn to(target: Target) -> Self {
        Self { target, steps: Vec::new(), left: 0 }
    }

    fn after(mut self, steps: &[Step]) -> Self {
        self.steps.extend(steps);
        self
    }

    pub fn node(&self) -> Option<NodeId> {
        match self.target {
            Target::Node(id) => Some(id),
            _ => None,
        }
    }
}

impl Tree {
    pub fn position(&self, id: NodeId) -> Position {
        Position { scope: self[id].scope, macros: self[id].macros }
    }

    /// `path` holds its segments, and `::` only if it starts with one.
    pub fn resolve(&self, at: Position, path: &[Token], namespace: Namespace) -> Vec<Route> {
        let module = self.module(at.scope);
        let node = |id| vec![Route::to(Target::Node(id))];
        let root = |krate| self.roots.get(&krate).map_or(Vec::new(), |&root| node(root));
        let (routes, rest) = match path {
            [] => return Vec::new(),
            [first, name, rest @ ..] if first.text == "::" => {
                let found = self.extern_crate(self[module].krate, name.name());
                (vec![Route::to(found.unwrap_or(Target::Outside(name.name())))], rest)
            }
            [first, rest @ ..] => match first.text {
                "crate" => (root(self[module].krate), rest),
                "$crate" => (root(first.place.file.krate), rest),
                "self" => (node(module), rest),
                "super" => (node(self.module(self[module].scope)), rest),
                _ if rest.is_empty() => return self.look_up(at, first.name(), namespace),
                _ => (self.look_up(at, first.name(), Namespace::Type), rest),
            },
        };
        match rest.is_empty() && namespace != Namespace::Type {
            true => Vec::new(),
            false => self.follow(routes, rest, namespace, module),
        }
    }

    /// Goes on from some routes through more segments, which `from` must be able to see.
    pub fn follow(
        &self,
        routes: Vec<Route>,
        rest: &[Token],
        namespace: Namespace,
        from: NodeId,
    ) -> Vec<Route> {
        let Some((segment, later)) = rest.split_first() else { return routes };
        let mut found = Vec::new();
        for mut route in routes {
            let Some(module) = route.node().filter(|&id| self[id].role == Role::Module) else {
                match route.target {
                    Target::Outside(_) => {
                        route.target = Target::Outside(rest[rest.len() - 1].name())
                    }
                    _ => route.left += rest.len(),
                }
                found.push(route);
                continue;
            };
            route.steps.push(Step::Node(module));
            let inside = |name, namespace| self.in_module(module, name, namespace, from);
            let mut next = match segment.text {
                "super" => vec![Route::to(Target::Node(self.module(self[module].scope)))],
                _ => inside(
                    segment.name(),
                    if later.is_empty() { namespace } else { Namespace::Type },
                ),
            };
            if next.is_empty()
                && NAMESPACES.iter().all(|&any| inside(segment.name(), any).is_empty())
            {
                next = inside("*", Namespace::Type);
                for glob in next.iter_mut().filter(|glob| matches!(glob.target, Target::Outside(_)))
                {
                    glob.target = Target::Outside(segment.name());
                }
            }
            let next = next.into_iter().map(|next| next.after(&route.steps)).collect();
            found.extend(self.follow(next, later, namespace, from));
        }
        found
    }
}

/// The segments of a path, as `resolve` takes them.
pub fn segments(path: &[Token]) -> Vec<Token> {
    let kept = (0..path.len()).filter(|&i| i == 0 || path.text(i) != "::");
    kept.map(|i| path[i].clone()).collect()
}
