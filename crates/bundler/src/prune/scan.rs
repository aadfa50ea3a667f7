//! Follows the paths in one item's code.
//!
//! Local variables and generic parameters are not tracked, so a namesake of one
//! may be kept too. The rules of a macro are read in the scope of each caller.

use super::members::Mention;
use super::reach::Reach;
use super::{Keep, Level};
use crate::load::resolve::{segments, Namespace, Route, Step, Target, NAMESPACES};
use crate::load::{options, settle, NodeId, Suspect};
use crate::syntax::imports::{self, Import};
use crate::syntax::items::Role;
use crate::syntax::{attributes, is_primitive, macro_rules, words, Kind, Token, Tokens};
use std::collections::BTreeSet;

/// The code being read.
#[derive(Clone, Copy)]
struct Code<'a> {
    item: NodeId,
    kind: Keep,
    /// The `use`s anywhere inside the item.
    imports: &'a [Import],
    /// In a macro's arguments or rules, where a word may be anything.
    in_macro: bool,
    in_rules: bool,
    in_body: bool,
}

impl Reach<'_> {
    pub fn scan_item(&mut self, item: NodeId) {
        let (node, kind) = (&self.tree[item], self.kept.nodes[&item]);
        let is_expanded = node.role == Role::Call && !self.kept.calls.contains(&item);
        if is_expanded || matches!(node.role, Role::Module | Role::Use | Role::Import | Role::Macro)
        {
            return;
        }
        let t = &node.tokens[..];
        let (start, body) =
            (attributes::skip(t, 0), node.body().filter(|_| node.role == Role::Function));
        let code = Code {
            item,
            kind,
            imports: &imports_in(t),
            in_macro: false,
            in_rules: false,
            in_body: false,
        };
        self.members.scopes.insert(node.scope);
        self.row(&t[..body.unwrap_or(t.len())], code);
        if let Some(body) = body.filter(|_| kind != Keep::Stub) {
            self.row(&t[body..], Code { in_body: true, ..code });
        }
        let is_about_pointers = t.holds(|token| token.text == "bool")
            && t.holds(|token| matches!(token.text, "usize" | "isize"));
        if kind != Keep::Stub && tests_the_target(&t[start..])
            || node.role == Role::Constant && is_about_pointers
        {
            self.varies(item);
        }
        if node.role == Role::Impl {
            self.bounds.forget_own(item, node.header(), self.facts.headers[&item].trait_name);
        }
    }

    fn row(&mut self, t: &[Token], code: Code) {
        let mut i = 0;
        while i < t.len() {
            let token = &t[i];
            i += 1;
            if let Some(open) = attributes::at(t, i - 1) {
                self.attribute(t.inside(open), code);
                i = open + 1;
            } else if token.kind == Kind::Group {
                let is_macros = i >= 3 && t.is_call(i - 3) || i >= 4 && t.rules_of(i - 4).is_some();
                self.row(token.inner(), Code { in_macro: code.in_macro || is_macros, ..code });
            } else if token.kind == Kind::Literal && code.in_macro && token.text.contains('{') {
                for name in words(token.text).filter(|word| word.starts_with(char::is_uppercase)) {
                    self.follow(
                        &[Token::new(Kind::Word, name, token.place)],
                        Namespace::Value,
                        code,
                    );
                }
            } else if token.text == "use" || token.text == "extern" && t.text(i) == "crate" {
                for import in imports::parse(&t[i - 1..]) {
                    for namespace in NAMESPACES {
                        self.follow(&import.path, namespace, code);
                    }
                    if import.name == "*" {
                        self.note_glob(&import.path, code);
                    }
                }
            } else if token.text == "$" && t.is(i, Kind::Word) {
                i += 1;
            } else if token.is_name() && token.text != "_"
                || token.text == "::" && t.starts_path(i - 1) && t.is_name(i)
            {
                i = self.path(t, i - 1, code);
            }
        }
    }

    fn attribute(&mut self, meta: &[Token], code: Code) {
        match meta.text(0) {
            "cfg_attr" => meta
                .inside(1)
                .arguments()
                .iter()
                .skip(1)
                .for_each(|meta| self.attribute(meta, code)),
            "derive" => {
                for derive in meta.inside(1).arguments() {
                    self.bounds.note(code.item, derive[derive.len() - 1].name(), true);
                    self.attribute(derive, code);
                }
            }
            _ => {
                let path = Vec::from_iter(
                    meta.iter().take_while(|t| t.is_name() || t.text == "::").cloned(),
                );
                let path = segments(&path);
                for route in self
                    .routes(&path, Namespace::Macro, code)
                    .iter()
                    .filter(|route| route.node().is_none())
                {
                    self.reach(route, &path, Namespace::Macro, code);
                }
            }
        }
    }

    /// Reads the path that starts at `start`, and gives its end.
    fn path(&mut self, t: &[Token], start: usize, code: Code) -> usize {
        let mut end = start + 1 + usize::from(t[start].text == "::");
        let mut path = t[start..end].to_vec();
        while t.text(end) == "::" && t.is_name(end + 1) {
            path.push(t[end + 1].clone());
            end += 2;
        }
        let (before, name, after) = (t.back(start, 1), path[path.len() - 1].name(), t.text(end));
        let mut mention = Mention {
            name,
            owner: None,
            qualifier: "",
            is_method: before == ".",
            item: code.item,
            kind: code.kind,
        };
        // A call that the IR lacks is in a branch that a constant turns off.
        let is_call =
            matches!(after, "(" | "::") && !code.in_rules && name.starts_with(char::is_lowercase);
        if is_call && self.facts.callees.get(&code.item).is_some_and(|names| !names.contains(name))
        {
            mention.kind = mention.kind.max(Keep::Idle);
        }
        if after == "::" && t.text(end + 1) == "$" {
            self.follow_given_names(&path, code);
        }
        if (code.in_body || code.in_macro) && matches!(before, "fn" | "const") {
            // It may be in an `impl` inside the item, whose trait must then declare it.
            self.members.declared.insert(name);
        }

        let is_declared = matches!(before, "fn" | "mod" | "struct" | "enum" | "trait")
            || is_plain_word(&path) && after == ":";
        if matches!(before, "." | "::") {
            self.members.note(mention);
        } else if t.is_call(end - 1) {
            if name.starts_with("debug_assert") {
                self.kept.asserting.insert(self.tree[code.item].krate);
            } else if matches!(name, "write" | "writeln") {
                self.members.note(Mention { name: "write_fmt", is_method: true, ..mention });
            }
            self.follow(&path, Namespace::Macro, code);
        } else if code.in_macro || !is_declared {
            let routes = self.type_or_value(&path, after, code);
            if !code.in_body || matches!(before, "as" | ":" | "+" | "impl" | "dyn") {
                self.note_bound(&path, &routes, code);
            }
            self.note_member(&path, &routes, mention, code);
        }
        end
    }

    /// In `a::b::$name`, the name is among the words that the macro is given.
    fn follow_given_names(&mut self, path: &[Token], code: Code) {
        self.tree[code.item].tokens.walk(&mut |given, i| {
            if given.is_name(i) && given.text(i + 1) != "::" {
                let path = [path, &given[i..=i]].concat();
                NAMESPACES.into_iter().for_each(|namespace| self.follow(&path, namespace, code));
            }
        });
    }

    /// Keeps what a path before the token `after` means, and gives that.
    fn type_or_value(&mut self, path: &[Token], after: &str, code: Code) -> Vec<Route> {
        let tree = self.tree;
        let mut routes = self.routes(path, Namespace::Type, code);
        routes.extend(self.routes(path, Namespace::Value, code));
        if code.in_macro {
            let macros = self
                .routes(path, Namespace::Macro, code)
                .into_iter()
                .filter(|route| route.node().is_some());
            macros.for_each(|route| self.reach(&route, path, Namespace::Macro, code));
        } else if is_plain_word(path) && after != "::" {
            // Such a word is no module. And if it were a function, the IR would have that.
            let is_shown = code.in_body
                && code.kind == Keep::Seen
                && after != "("
                && !self.is_constant(code.item);
            let is_dead = |id: NodeId| {
                tree[id].role == Role::Function
                    && tree[id].body().is_some()
                    && !tree[id].is_for_other_target
                    && !self.facts.live.contains_key(&id)
            };
            routes.retain(|route| {
                let is_crate = route.steps.iter().any(|step| matches!(step, Step::Crate(..)));
                !is_crate
                    && route.node().is_none_or(|id| {
                        tree[id].role != Role::Module && !(is_shown && is_dead(id))
                    })
            });
        }
        routes.iter().for_each(|route| self.reach(route, path, Namespace::Value, code));
        routes
    }

    /// A glob inside an item brings a module's traits into scope.
    fn note_glob(&mut self, path: &[Token], code: Code) {
        let routes = self.routes(path, Namespace::Type, code);
        for module in
            routes.iter().filter_map(Route::node).filter(|&id| self.tree[id].role == Role::Module)
        {
            self.members.globs.entry(code.item).or_default().insert(module);
            self.members.scopes.insert(module);
        }
    }

    /// Notes a path that may be a trait in a bound.
    fn note_bound(&mut self, path: &[Token], routes: &[Route], code: Code) {
        let names =
            routes.iter().filter(|route| route.left == 0).filter_map(|route| match route.target {
                Target::Node(id) if self.tree[id].role == Role::Trait => Some(self.tree[id].name),
                Target::Outside(name) => Some(name),
                _ => None,
            });
        let from_prelude =
            (routes.is_empty() && !is_plain_word(path)).then(|| path[path.len() - 1].name());
        for name in Vec::from_iter(names.chain(from_prelude)) {
            self.bounds.note(code.item, name, code.in_body);
        }
    }

    /// Notes a path that goes on past a type, or a word that a macro may make a method of.
    fn note_member(&mut self, path: &[Token], routes: &[Route], mut mention: Mention, code: Code) {
        let tree = self.tree;
        // `mem::swap` is a function of one of `std`'s modules, and so nobody's method.
        let before = path.back(path.len(), 2);
        let is_in_module = before.starts_with(char::is_lowercase)
            && !is_primitive(before)
            && !before.starts_with("c_")
            && !routes.is_empty()
            && routes.iter().all(|route| route.node().is_none());
        if is_in_module {
            return;
        }
        if path.len() > 1 && routes.iter().all(|route| route.left > 0 || route.node().is_none()) {
            let header = tree.holder(code.item).and_then(|holder| self.facts.headers.get(&holder));
            let header = header.filter(|header| {
                path[0].text == "Self" && path.len() == 2 && header.trait_name.is_empty()
            });
            let own =
                header.and_then(|header| header.own_types.first()).cloned().unwrap_or_default();
            let owners = BTreeSet::from_iter(routes.iter().filter_map(Route::node).chain(own));
            mention.owner = owners
                .first()
                .copied()
                .filter(|&id| owners.len() == 1 && tree[id].role == Role::Type);
            mention.qualifier = Some(before).filter(|name| is_primitive(name)).unwrap_or_default();
            self.members.note(mention);
        } else if code.in_macro && path.len() == 1 {
            self.members.note(mention);
        }
    }

    fn follow(&mut self, path: &[Token], namespace: Namespace, code: Code) {
        for route in self.routes(path, namespace, code) {
            self.reach(&route, path, namespace, code);
        }
    }

    /// What a path may mean, in the item's module or through its own imports.
    fn routes(&self, path: &[Token], namespace: Namespace, code: Code) -> Vec<Route> {
        let (at, Some(first)) = (self.tree.position(code.item), path.first()) else {
            return Vec::new();
        };
        let mut routes = self.tree.resolve(at, path, namespace);
        for import in
            code.imports.iter().filter(|import| import.name == "*" || import.name == first.name())
        {
            let rest = &path[usize::from(import.name != "*")..];
            let found =
                self.tree.resolve(at, &[&import.path, rest].concat(), namespace).into_iter();
            routes.extend(found.filter(|route| route.node().is_some()));
        }
        // It may be in a module inside the item.
        if first.text == "super" && self.tree[code.item].tokens.holds(|token| token.text == "mod") {
            routes.extend(self.tree.resolve(at, &path[1..], namespace));
        }
        routes
    }

    fn reach(&mut self, route: &Route, path: &[Token], namespace: Namespace, code: Code) {
        if let Target::Procedural(krate) = route.target {
            let name = &self.build[krate].package.name;
            let reason = format!(
                "crate `{name}` is a procedural macro, and this call of it cannot be expanded"
            );
            return self.kept.suspects.push(Suspect { place: path[0].place, reason });
        }
        self.take(route, code.kind.max(Keep::Seen));
        match route.node() {
            Some(id) if self.tree[id].role == Role::Macro && namespace == Namespace::Macro => {
                self.macro_rules(id, code)
            }
            Some(id) => self.uses(code.item, id),
            None => {}
        }
    }

    fn macro_rules(&mut self, id: NodeId, code: Code) {
        if !self.scanned.insert((code.item, code.kind, Some(id))) {
            return;
        }
        let (build, item) = (self.build, &self.tree[code.item]);
        let caller = (item.krate, item.site.unwrap_or(item.place()).file);
        let callers = self.kept.callers.entry(id).or_default();
        callers.extend((!callers.contains(&caller)).then_some(caller));
        callers.sort_by_key(|caller| caller.0);

        let rules = macro_rules::open_fragments(self.tree[id].rules());
        let rules =
            settle::rules(&rules, &|option| options::for_certain(build, item.krate, option));
        if tests_the_target(&rules)
            || self.tree[id].is_for_other_target && self.level < Level::ByName
        {
            self.varies(code.item);
        }
        let imports = [code.imports, &imports_in(&rules)].concat();
        for body in (0..rules.len()).filter(|&i| rules.back(i, 1) == "=>") {
            self.row(
                rules.inside(body),
                Code { in_macro: true, in_rules: true, imports: &imports, ..code },
            );
        }
    }
}

/// Whether a path is one word without a capital, as a variable is.
fn is_plain_word(path: &[Token]) -> bool {
    path.len() == 1 && !path[0].name().starts_with(char::is_uppercase)
}

fn imports_in(t: &[Token]) -> Vec<Import> {
    let mut found = Vec::new();
    t.walk(&mut |t, i| {
        if t[i].text == "use" || t[i].text == "extern" && t.text(i + 1) == "crate" {
            found.extend(imports::parse(&t[i..]));
        }
    });
    found
}

/// Whether code asks about anything that the bundler's own builds do not vary.
fn tests_the_target(t: &[Token]) -> bool {
    let is_open = |token: &Token| {
        token.kind == Kind::Word
            && !matches!(token.text, "all" | "any" | "not")
            && !options::is_switch(token.text)
    };
    let mut found = false;
    t.walk(&mut |t, i| {
        found |= match t[i].text {
            "cfg" => t.inside(i + 1 + usize::from(t.is_call(i))).holds(is_open),
            "cfg_select" | "option_env" => t.is_call(i),
            _ => false,
        };
    });
    found
}
