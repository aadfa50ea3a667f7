//! Defines macros, and expands their calls in place of items.
//!
//! A call stays in the tree, with its output as its children, so that the bundle can
//! hold either. One whose macro is not defined yet waits for the end of the crate.

use super::loader::{Around, Loader};
use super::resolve::{segments, Namespace};
use super::{settle, Form, NodeId};
use crate::syntax::items::{self, Role};
use crate::syntax::{attributes, lexer, macro_rules, spell, Token, Tokens};
use anyhow::Result;

/// Macro calls inside the output of others. rustc's own limit is lower unless raised.
const DEEPEST: usize = 1024;

impl Loader<'_> {
    pub fn definition(&mut self, id: NodeId, around: &mut Around) {
        around.macros = Some(id);
        let node = &mut self.tree[id];
        let Some(export) = attributes::find(&node.tokens, "macro_export") else { return };
        if let Some(at) = node.tokens.rules_of(node.keyword).filter(|_| {
            export.len() > 1 && export.holds(|token| token.text == "local_inner_macros")
        }) {
            node.tokens[at] =
                node.tokens[at].holding(macro_rules::with_local_macros(node.tokens[at].inner()));
        }
        node.visible_in = None;
        node.rules()
            .walk(&mut |t, i| self.named.extend((t.text(i + 1) == "::").then_some(t[i].text)));
        let name = node.name;
        self.tree.bind(self.tree.roots[&around.krate], name, id);
    }

    pub fn call(&mut self, id: NodeId, arguments: Vec<Token>, around: &mut Around) -> Result<()> {
        if !self.expand(id, &arguments, around)? {
            self.postponed.push((id, arguments, around.clone()));
            around.macros = Some(id);
        }
        Ok(())
    }

    /// Says whether the macro was found.
    pub fn expand(&mut self, id: NodeId, arguments: &[Token], around: &mut Around) -> Result<bool> {
        let call = self.tree[id].clone();
        let path = segments(&call.tokens[attributes::skip(&call.tokens, 0)..call.keyword]);
        let mut routes = self.tree.resolve(self.tree.position(id), &path, Namespace::Macro);
        if routes.is_empty() {
            self.tree.resolve_globs(around.krate, false);
            routes = self.tree.resolve(self.tree.position(id), &path, Namespace::Macro);
        }
        let mut macros = Vec::new();
        for id in routes.iter().filter_map(|route| route.node()) {
            macros.extend((!macros.contains(&id)).then_some(id));
        }
        let mut inside = Around {
            parent: id,
            site: around.site.or(Some(path[0].place)),
            depth: around.depth + 1,
            ..around.clone()
        };
        let mut outputs = Vec::new();
        if macros.is_empty() && call.tokens.back(call.keyword, 1) == "include" {
            match self.included(&call.tokens, call.keyword - 1, around) {
                Ok((file, folders)) => {
                    inside.folders = folders.into();
                    outputs.push((file.inner().to_vec(), Vec::new()));
                }
                Err(error) => self.tree[id].obstacle = Some((call.place(), format!("{error:#}"))),
            }
            self.require(id, Form::Expanded);
        } else if macros.is_empty() {
            return Ok(false);
        }
        let mut earlier = Vec::new();
        for &definition in &macros {
            self.expansions += 1;
            let edition = self.build[self.tree[definition].krate].edition.min(self.edition);
            let output = macro_rules::expand(
                self.tree[definition].rules(),
                arguments,
                self.expansions,
                edition,
            );
            let is_in_constant =
                self.tree[around.scope].role == Role::Block && self.tree.holder(id).is_none();
            let output =
                output.and_then(
                    |t| if is_in_constant { items::among_statements(&t) } else { Some(t) },
                );
            let Some(output) = output.filter(|t| around.depth < DEEPEST && items::split(t).is_ok())
            else {
                self.leave_as_call(id, around);
                return Ok(true);
            };
            // Each of several definitions holds under its own `cfg`s, unless an earlier one does.
            let own =
                self.tree.lineage(definition).flat_map(|up| self.tree[up].conditions()).map(spell);
            let own = Vec::from_iter(own).join(", ");
            let condition = format!("#[cfg(all(not(any({})), {own}))]", earlier.join(", "));
            earlier.push(format!("all({own})"));
            outputs.push((
                output,
                if macros.len() > 1 {
                    self.settled(&lexer::quote(&condition, call.place()), around.krate)
                } else {
                    Vec::new()
                },
            ));
        }
        for (output, conditions) in outputs {
            let conditions = [attributes::only(&call.tokens, "cfg"), conditions].concat();
            let output = macro_rules::open_attributes(&output);
            let is_configured = settle::is_needed(&output);
            let output = if is_configured { self.settled(&output, around.krate) } else { output };
            if is_configured {
                self.require(id, Form::BetterExpanded);
            }
            self.items(&items::each_under(&conditions, output), &mut inside)?;
        }
        around.macros = inside.macros;
        Ok(true)
    }

    /// A call that cannot be expanded defines the names that it seems to.
    pub fn leave_as_call(&mut self, id: NodeId, around: &Around) {
        self.tree[id].form = Form::Called;
        self.leaf(id, around);
        let (node, mut names) = (&self.tree[id], Vec::new());
        let arguments = node.tokens.inside(node.keyword + 1);
        for i in (1..arguments.len()).filter(|&i| arguments.is_name(i)) {
            let defines =
                ["static", "ref", "const", "fn", "struct", "enum", "type", "trait", "mod"];
            names.extend(defines.contains(&arguments[i - 1].text).then(|| arguments[i].name()));
        }
        self.tree[id].visible_in = None;
        self.tree[id].name = names.first().copied().unwrap_or_default();
        if self.tree.holder(id).is_none() {
            names.into_iter().for_each(|name| self.tree.bind(around.scope, name, id));
        }
    }

    /// Gives the macro calls that made a node a reason for some form.
    pub fn require(&mut self, id: NodeId, form: Form) {
        for up in Vec::from_iter(self.tree.lineage(id)) {
            let node = &mut self.tree[up];
            if node.role == Role::Call {
                node.form = node.form.max(form);
                if form == Form::BetterCalled && !macro_rules::needs_hygiene(&node.tokens) {
                    return;
                }
            }
            if node.site.is_none() {
                return;
            }
        }
    }
}
