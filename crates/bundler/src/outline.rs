//! The parts of a source that can be removed whole, found by parsing it.
//!
//! syn says where each item begins and ends. Only that is kept, as ranges of
//! tokens in a flat list where every node comes right before its descendants.

use crate::source::Source;
use crate::tokens::{Kind, Tokens};
use anyhow::{anyhow, Result};
use std::ops::Range;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Ident, ImplItem, Item, Stmt, TraitItem, UseTree};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Module,
    /// A struct, enum or union.
    Type,
    Trait,
    Alias,
    /// A function, constant, static or `extern crate`.
    Value,
    Macro,
    /// A macro call in place of items.
    Call,
    /// An `impl` without a trait.
    Impl,
    TraitImpl,
    /// What a trait or an `impl` holds.
    Member,
    /// A `use`, or one branch within its braces.
    Import,
    /// A statement, field, variant, match arm and so on.
    Other,
}

pub struct Node {
    pub role: Role,
    /// From the first attribute to the closing `;` or `,`.
    pub tokens: Range<usize>,
    /// The token of the name that it defines. A glob's is its `*`.
    pub name: Option<usize>,
    pub parent: Option<usize>,
    pub descendants: Range<usize>,
}

impl Node {
    /// The `[` of each attribute, with a module's inner ones.
    pub fn attributes<'a>(&self, t: &'a Tokens) -> impl Iterator<Item = usize> + 'a {
        let body = self.name.filter(|_| self.role == Role::Module);
        let inner = body.into_iter().flat_map(|name| inner_attributes(t, name + 2));
        attributes(t, self.tokens.start).chain(inner)
    }

    pub fn bytes(&self, t: &Tokens) -> Range<usize> {
        t.bytes(self.tokens.start, self.tokens.end - 1)
    }

    /// With the line comments right above it, and one that ends its last line.
    pub fn bytes_with_comments(&self, t: &Tokens) -> Range<usize> {
        let Range { mut start, mut end } = self.bytes(t);
        let [before, after] = [self.tokens.start, self.tokens.end].map(|i| &t.text[t.gap(i)]);
        if let Some((_, above)) = before.split_once('\n').filter(|_| !before.contains("*/")) {
            start -= above.rsplit("\n\n").next().unwrap_or(above).trim_start().len();
        }
        if after.trim_start_matches([' ', '\t']).starts_with("//") {
            end += after.find('\n').unwrap_or(after.len());
        }
        start..end
    }
}

/// The `[` of each attribute in the run that starts at token `i`.
fn attributes<'a>(t: &'a Tokens, i: usize) -> impl Iterator<Item = usize> + 'a {
    let in_run = |&i: &usize| match &t[i] {
        "!" | "[" => matches!(t.back(i, 1), "#" | "!"),
        other => other == "#" || t.is(i, Kind::Doc),
    };
    t.siblings(i).take_while(in_run).filter(|&i| &t[i] == "[")
}

/// The `[` of each `#![…]` in the run that starts at token `i`.
pub fn inner_attributes<'a>(t: &'a Tokens, i: usize) -> impl Iterator<Item = usize> + 'a {
    attributes(t, i).filter(|&open| t.back(open, 1) == "!")
}

pub fn parse(source: &Source, tokens: &Tokens) -> Result<Vec<Node>> {
    let file = syn::parse_file(&source.text).map_err(|error| {
        let origin = source.origin(error.span().byte_range().start);
        anyhow!("{origin}: cannot parse this: {error}")
    })?;
    let mut outline = Outline { tokens, nodes: Vec::new(), parent: None };
    outline.visit_file(&file);
    Ok(outline.nodes)
}

struct Outline<'a> {
    tokens: &'a Tokens<'a>,
    nodes: Vec<Node>,
    parent: Option<usize>,
}

impl Outline<'_> {
    fn add(
        &mut self,
        role: Role,
        code: &dyn Spanned,
        name: Option<&dyn Spanned>,
        walk: impl FnOnce(&mut Self),
    ) {
        let (t, bytes, index) = (self.tokens, code.span().byte_range(), self.nodes.len());
        let end = t.at(bytes.end - 1) + 1;
        self.nodes.push(Node {
            role,
            tokens: t.at(bytes.start)..end + usize::from(&t[end] == ","),
            name: name.map(|name| t.at(name.span().byte_range().start)),
            parent: self.parent.replace(index),
            descendants: 0..0,
        });
        walk(self);
        self.nodes[index].descendants = index + 1..self.nodes.len();
        self.parent = self.nodes[index].parent;
    }
}

fn named(ident: &Ident) -> Option<&dyn Spanned> {
    Some(ident)
}

/// The name that a branch of a `use` binds, unless it branches further.
fn leaf(tree: &UseTree) -> Option<&dyn Spanned> {
    match tree {
        UseTree::Path(path) => leaf(&path.tree),
        UseTree::Name(name) => named(&name.ident),
        UseTree::Rename(rename) => named(&rename.rename),
        UseTree::Glob(glob) => Some(glob),
        UseTree::Group(_) => None,
    }
}

impl<'ast> Visit<'ast> for Outline<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let (role, name) = match item {
            Item::Mod(it) => (Role::Module, named(&it.ident)),
            Item::Struct(it) => (Role::Type, named(&it.ident)),
            Item::Enum(it) => (Role::Type, named(&it.ident)),
            Item::Union(it) => (Role::Type, named(&it.ident)),
            Item::Trait(it) => (Role::Trait, named(&it.ident)),
            Item::Type(it) => (Role::Alias, named(&it.ident)),
            Item::Fn(it) => (Role::Value, named(&it.sig.ident)),
            Item::Const(it) => (Role::Value, named(&it.ident)),
            Item::Static(it) => (Role::Value, named(&it.ident)),
            Item::ExternCrate(it) if it.rename.is_none() => (Role::Value, named(&it.ident)),
            Item::Macro(it) => match &it.ident {
                Some(ident) => (Role::Macro, named(ident)),
                None => (Role::Call, None),
            },
            Item::Impl(it) if it.trait_.is_some() => (Role::TraitImpl, None),
            Item::Impl(_) => (Role::Impl, None),
            Item::Use(it) => (Role::Import, leaf(&it.tree)),
            _ => (Role::Other, None),
        };
        self.add(role, item, name, |this| visit::visit_item(this, item));
    }

    fn visit_impl_item(&mut self, item: &'ast ImplItem) {
        let name = match item {
            ImplItem::Fn(it) => named(&it.sig.ident),
            ImplItem::Const(it) => named(&it.ident),
            ImplItem::Type(it) => named(&it.ident),
            _ => None,
        };
        self.add(Role::Member, item, name, |this| visit::visit_impl_item(this, item));
    }

    fn visit_trait_item(&mut self, item: &'ast TraitItem) {
        let name = match item {
            TraitItem::Fn(it) => named(&it.sig.ident),
            TraitItem::Const(it) => named(&it.ident),
            TraitItem::Type(it) => named(&it.ident),
            _ => None,
        };
        self.add(Role::Member, item, name, |this| visit::visit_trait_item(this, item));
    }

    fn visit_use_group(&mut self, group: &'ast syn::UseGroup) {
        for tree in &group.items {
            self.add(Role::Import, tree, leaf(tree), |this| this.visit_use_tree(tree));
        }
    }

    fn visit_stmt(&mut self, stmt: &'ast Stmt) {
        match stmt {
            Stmt::Item(item) => self.visit_item(item),
            _ => self.add(Role::Other, stmt, None, |this| visit::visit_stmt(this, stmt)),
        }
    }

    fn visit_field(&mut self, field: &'ast syn::Field) {
        self.add(Role::Other, field, None, |this| visit::visit_field(this, field));
    }

    fn visit_variant(&mut self, variant: &'ast syn::Variant) {
        self.add(Role::Other, variant, None, |this| visit::visit_variant(this, variant));
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        self.add(Role::Other, arm, None, |this| visit::visit_arm(this, arm));
    }
}
