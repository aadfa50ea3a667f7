//! Finishes the items that are kept or cut as a whole, such as functions.

use super::loader::{Around, Loader};
use super::modules::Folders;
use super::{constants, Form, NodeId};
use crate::syntax::items::Role;
use crate::syntax::{attributes, macro_rules, Kind, Token, Tokens};
use anyhow::{Context, Result};

impl Loader<'_> {
    pub fn leaf(&mut self, id: NodeId, around: &Around) {
        let t = self.tree[id].tokens.clone();
        let (node, place) = (&self.tree[id], self.tree[id].place());
        if node.role == Role::Type && t[node.keyword].text == "enum" {
            for variant in t.inside(t.len() - 1).arguments() {
                self.tree.bind(
                    id,
                    variant.get(attributes::skip(variant, 0)).map_or("", Token::name),
                    id,
                );
            }
        }
        if around.site.is_some()
            && self.tree[id].role != Role::Type
            && macro_rules::needs_hygiene(&t)
        {
            self.require(around.parent, Form::BetterCalled);
        }
        let is_overlapped =
            |token: &Token| self.overlaps.contains(&(token.place.file, token.place.line));
        if !self.overlaps.is_empty() && t.holds(is_overlapped) {
            let reason = "two of rustc's fixes for the bundle's edition overlap in this item";
            self.tree[id].obstacle = Some((place, reason.into()));
        }
        if t.holds(|token| matches!(token.text, "include" | "mod")) {
            match self.inline(&t, around) {
                Ok(tokens) => self.tree[id].tokens = tokens,
                Err(error) => self.tree[id].obstacle = Some((place, format!("{error:#}"))),
            }
        }
    }

    /// Replaces the `include!`s and the `mod name;`s inside an item.
    fn inline(&mut self, t: &[Token], around: &Around) -> Result<Vec<Token>> {
        let (mut output, mut i) = (Vec::new(), 0);
        while i < t.len() {
            let inside = |folders: Folders| Around { folders: folders.into(), ..around.clone() };
            if t[i].text == "include"
                && t.is_call(i)
                && !t.inside(i + 2).holds(|token| token.text == "$")
            {
                let (file, folders) = self.included(t, i, around)?;
                let first = constants::call_start(t, i);
                output.truncate(output.len() - (i - first));
                output.push(
                    Token::group("(", self.inline(file.inner(), &inside(folders))?, t[i].place)
                        .after(t[first].gap),
                );
                i += 2;
            } else if t[i].text == ";" && t.back(i, 2) == "mod" {
                let start =
                    (0..i).rev().find(|&j| matches!(t[j].text, ";" | "{")).map_or(0, |j| j + 1);
                let choice = around.folders.choices(&t[start..], t[i - 1].name()).remove(0);
                self.require(around.parent, Form::Expanded);
                let (file, folders) =
                    self.read(around.krate, &around.folders, &choice.path, choice.owns_folder)?;
                output.push(
                    file.closed_after(self.inline(file.inner(), &inside(folders))?, "\n")
                        .after(" "),
                );
            } else if t[i].kind == Kind::Group && t.text(i + 1) != "=>" {
                output.push(t[i].holding(self.inline(t[i].inner(), around)?));
            } else {
                output.push(t[i].clone());
            }
            i += 1;
        }
        Ok(output)
    }

    /// The file of the `include!` at `i`. In a macro, its name is relative to the call.
    pub fn included(&mut self, t: &[Token], i: usize, around: &Around) -> Result<(Token, Folders)> {
        let name = constants::string(t.inside(i + 2), self.build[around.krate].env());
        let name = name.context("cannot tell which file this includes")?;
        let place = around.site.filter(|_| t[i].expansion > 0).unwrap_or(t[i].place);
        self.require(around.parent, Form::Expanded);
        self.read(
            around.krate,
            &around.folders,
            &place.file.path.with_file_name("").join(name),
            true,
        )
    }
}
