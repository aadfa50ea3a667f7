//! Makes a node of each item, and binds its name.

use super::loader::{Around, Loader};
use super::modules::Folders;
use super::{options, Extern, Form, Node, NodeId};
use crate::syntax::cfg::{self, Predicate::Known};
use crate::syntax::items::{self, Role};
use crate::syntax::{attributes, imports, lexer, macro_rules, Kind, Token, Tokens};
use anyhow::{anyhow, Context, Result};

impl Loader<'_> {
    pub fn node(&self, role: Role, tokens: Vec<Token>, keyword: usize, around: &Around) -> Node {
        let mut node = Node {
            role,
            krate: around.krate,
            name: items::name(&tokens, role, keyword).map_or("", Token::name),
            visible_in: self.visible_in(&tokens, around),
            tokens,
            keyword,
            remark: "",
            parent: Some(around.parent),
            children: Vec::new(),
            scope: around.scope,
            macros: around.macros,
            is_conditional: false,
            is_for_other_target: false,
            site: around.site,
            import: None,
            form: Form::Either,
            obstacle: None,
        };
        let is_off =
            |t| cfg::reduce(t, &|option| options::here(self.build, option)) == Known(false);
        let inherited =
            around.parent != self.tree.next_id() && self.tree[around.parent].is_for_other_target;
        let own = (node.conditions().next().is_some(), node.conditions().any(is_off));
        (node.is_conditional, node.is_for_other_target) = (own.0, own.1 || inherited);
        node
    }

    fn visible_in(&self, t: &[Token], around: &Around) -> Option<NodeId> {
        let (tree, start) = (&self.tree, attributes::skip(t, 0));
        let scope = t.inside(start + 1);
        match (t.text(start), scope.text(0)) {
            ("pub", "super") => Some(tree.module(tree[tree.module(around.scope)].scope)),
            ("pub", "crate" | "in") => Some(tree.roots[&around.krate]),
            ("pub", _) if scope.text(0) != "self" => None,
            _ => Some(tree.module(around.scope)),
        }
    }

    /// Moves the items in a node's body to its children. Gives the macros in scope at its end.
    pub fn body(&mut self, id: NodeId, mut around: Around) -> Result<Option<NodeId>> {
        let at = self.tree[id].body().context("an item has no body")?;
        let body = self.tree[id].tokens[at].clone();
        let (head, rest) = body.inner().split_at(attributes::inner_length(body.inner()));
        let (mut head, mut rest) = (head.to_vec(), rest.to_vec());
        // A comment that heads the file is not about its first item.
        if let Some((first, end)) =
            rest.first_mut().and_then(|first| first.gap.rfind("\n\n").map(|end| (first, end)))
        {
            head.push(Token::space(&first.gap[..end], first.place));
            first.gap = &first.gap[end..];
        }
        let (remark, closing) = split_remark(body.closing_gap());
        self.tree[id].tokens[at] =
            body.closed_after(head, if rest.is_empty() { body.closing_gap() } else { closing });
        around.parent = id;
        if !self.tree[id].conditions().any(|t| cfg::reduce(t, &|_| None) == Known(false)) {
            self.items(&rest, &mut around)?;
        }
        if let Some(&last) = self.tree[id].children.last() {
            self.tree[last].remark = remark;
        }
        Ok(around.macros)
    }

    pub fn items(&mut self, t: &[Token], around: &mut Around) -> Result<()> {
        let replaced =
            self.crates[&around.krate].1.replace(t, true, around.krate, &self.tree.files);
        let replaced = replaced.map(|t| self.settled(&t, around.krate));
        if replaced.is_some() {
            self.require(around.parent, Form::Expanded);
        }
        let items = match items::split(replaced.as_deref().unwrap_or(t)) {
            Ok(items) => items,
            Err(token) => {
                self.tree[around.parent].obstacle =
                    Some((token.place, "cannot read this item".into()));
                return Ok(());
            }
        };
        for item in items {
            let mut item = item.to_vec();
            if let Some(&previous) = self.tree[around.parent].children.last() {
                (self.tree[previous].remark, item[0].gap) = split_remark(item[0].gap);
            }
            self.item(item, around)?;
        }
        Ok(())
    }

    fn item(&mut self, mut item: Vec<Token>, around: &mut Around) -> Result<()> {
        let start = attributes::skip(&item, 0);
        if item.text(start) == "$item" {
            let Some((first, rest)) = item.inside(start).split_first() else { return Ok(()) };
            let whole = [&item[..start], &[first.after(item[start].gap)], rest].concat();
            return self.items(&self.settled(&whole, around.krate), around);
        }
        // A macro may insist that what it was given as a whole stays one.
        let arguments = item
            .iter()
            .rfind(|token| token.kind == Kind::Group)
            .map(|group| group.inner().to_vec());
        let is_container = |(role, _)| matches!(role, Role::Module | Role::Impl | Role::Trait);
        if around.site.is_some() {
            let body = item.pop_if(|last| last.text == "{").into_iter().collect::<Vec<_>>();
            item = macro_rules::open_fragments(&item);
            let keeps_body = items::head(&[&item[..], &body].concat(), 0)
                .is_some_and(|head| is_container(head) || head.0 == Role::Macro);
            item.extend(if keeps_body { body } else { macro_rules::open_fragments(&body) });
        }
        let (mut role, keyword) = items::head(&item, 0)
            .ok_or_else(|| anyhow!("{}: cannot read this item", item[0].place))?;
        if role == Role::Module && item.text(keyword + 2) == ";" {
            return self.module_file(item, keyword, around);
        }
        if role == Role::Constant && item.text(keyword + 1) == "_" {
            let value =
                item.iter().position(|token| token.text == "=").map_or(item.len(), |at| at + 1);
            if let Some(items) = items::in_constant(&item[value..]) {
                // A macro call in it may need the `unsafe`.
                let braces = value + usize::from(item[value].text == "unsafe");
                item.splice(
                    braces..item.len() - 1,
                    [Token::group("{", items, item[keyword].place).after(" ")],
                );
                role = Role::Block;
            }
        }
        let id = self.tree.add(self.node(role, item, keyword, around));
        let node = &self.tree[id];
        if !matches!(node.name, "" | "_") && role != Role::Macro && self.tree.holder(id).is_none() {
            self.tree.bind(around.scope, node.name, id);
        }
        match role {
            Role::Module => {
                let folders = around.folders.in_module(&self.tree[id].tokens, self.tree[id].name);
                self.module(id, folders, around)?;
            }
            Role::Block => _ = self.body(id, Around { scope: id, ..around.clone() })?,
            Role::Impl | Role::Trait | Role::Extern => _ = self.body(id, around.clone())?,
            Role::Use => self.imports(id, around),
            Role::Macro => self.definition(id, around),
            Role::Call => self.call(id, arguments.unwrap_or_default(), around)?,
            _ => self.leaf(id, around),
        }
        Ok(())
    }

    fn module(&mut self, id: NodeId, folders: Folders, around: &mut Around) -> Result<()> {
        let last =
            self.body(id, Around { scope: id, folders: folders.into(), ..around.clone() })?;
        let t = &self.tree[id].tokens;
        if [&t[..], t.inside(t.len() - 1)]
            .iter()
            .any(|t| attributes::find(t, "macro_use").is_some())
        {
            around.macros = last;
        }
        Ok(())
    }

    /// Each file that some target would choose becomes a module of its own.
    fn module_file(&mut self, item: Vec<Token>, keyword: usize, around: &mut Around) -> Result<()> {
        self.require(around.parent, Form::Expanded);
        let (name, place) = (item[keyword + 1].name(), item[keyword].place);
        for choice in around.folders.choices(&item, name) {
            let read = self.read(around.krate, &around.folders, &choice.path, choice.owns_folder);
            let mut tokens = choice
                .condition
                .map_or(Vec::new(), |c| lexer::quote(&format!("\n#[cfg({c})]"), place));
            let keyword = keyword + tokens.len();
            tokens.extend_from_slice(&item[..item.len() - 1]);
            tokens.push(
                read.as_ref()
                    .map_or(Token::group("{", Vec::new(), place), |read| read.0.clone())
                    .after(" "),
            );
            let node = self.node(Role::Module, tokens, keyword, around);
            if node.conditions().any(|t| cfg::reduce(t, &|_| None) == Known(false)) {
                continue;
            }
            let id = self.tree.add(node);
            self.tree.bind(around.scope, name, id);
            match read {
                Ok((_, folders)) => {
                    let mut inside = Around { site: None, ..around.clone() };
                    self.module(id, folders, &mut inside)?;
                    around.macros = inside.macros;
                }
                Err(error) => self.tree[id].obstacle = Some((place, format!("{error:#}"))),
            }
        }
        Ok(())
    }

    fn imports(&mut self, id: NodeId, around: &Around) {
        let item = self.tree[id].clone();
        let t = &item.tokens[item.keyword..];
        for import in imports::parse(t) {
            let tokens = vec![import.path.last().unwrap_or(&t[0]).clone()];
            let (name, import) = (import.name, Some(import));
            let child = self.tree.add(Node {
                role: Role::Import,
                name,
                import,
                tokens,
                keyword: 0,
                parent: Some(id),
                children: Vec::new(),
                is_conditional: false,
                ..item.clone()
            });
            self.tree.bind(around.scope, name, child);
            if t[0].text != "extern" || around.scope != self.tree.roots[&around.krate] {
                continue;
            }
            // In the root, `extern crate` gives a name to every module.
            let known = self.tree.externs.get(&(around.krate, t[2].name())).copied();
            let other = if t[2].text == "self" {
                Extern::Crate(around.krate)
            } else {
                Extern::Builtin(t[2].name())
            };
            self.tree.externs.insert((around.krate, name), known.unwrap_or(other));
            if attributes::find(&item.tokens, "macro_use").is_some() {
                self.tree.macro_uses.entry(around.krate).or_default().push(child);
            }
        }
    }
}

/// Splits a gap into the comment that ends the line before it, and the rest.
fn split_remark(gap: &'static str) -> (&'static str, &'static str) {
    match gap.trim_start_matches([' ', '\t']).starts_with("//") {
        true => gap.split_at(gap.find('\n').unwrap_or(gap.len())),
        false => ("", gap),
    }
}
