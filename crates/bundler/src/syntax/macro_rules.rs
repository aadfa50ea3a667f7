//! Expands one call of a `macro_rules!` macro.
//!
//! The bundler expands the calls that stand in place of items, to see what they
//! define and to keep only part of it. Calls inside functions stay as they are.

use super::{attributes, extent, items, lexer, Kind, Token, Tokens};
use rustc_hash::FxHashSet;

/// What a variable stands for: tokens, or one binding for each repetition.
#[derive(Clone)]
enum Binding {
    One(Vec<Token>),
    Many(Vec<Binding>),
}

type Bindings = Vec<(&'static str, Binding)>;

/// The body of the first rule that fits, with the variables filled in. Its own
/// tokens are marked as written by this `expansion`.
pub fn expand(
    rules: &[Token],
    arguments: &[Token],
    expansion: u32,
    edition: u16,
) -> Option<Vec<Token>> {
    let arguments = &docs_as_attributes(arguments);
    rules.split(|token| token.text == ";").find_map(|rule| {
        let [matcher, _, body] = rule else { return None };
        let mut bindings = Bindings::new();
        Matcher { edition }.whole(matcher.inner(), arguments, &mut bindings)?;
        let mut output = Vec::new();
        let bindings = Vec::from_iter(bindings.iter().map(|(name, binding)| (*name, binding)));
        transcribe(body.inner(), &bindings, expansion, &mut output);
        Some(output)
    })
}

/// Macros see `/// a` as `#[doc = " a"]`.
fn docs_as_attributes(t: &[Token]) -> Vec<Token> {
    let mut output = Vec::with_capacity(t.len());
    for token in t {
        if token.kind == Kind::Doc {
            let style = if token.text[2..].starts_with('!') { "!" } else { "" };
            let end = token.text.len() - if token.text.starts_with("/*") { 2 } else { 0 };
            let attribute = format!("#{style}[doc = {:?}]", &token.text[3..end]);
            output.extend(lexer::quote(&attribute, token.place));
        } else if token.inner().holds(|token| token.kind == Kind::Doc) {
            output.push(token.holding(docs_as_attributes(token.inner())));
        } else {
            output.push(token.clone());
        }
    }
    output
}

/// For `$(…) , * rest`: the separator, the operator and the rest.
fn repetition(t: &[Token]) -> (Option<&Token>, &'static str, &[Token]) {
    let separator = t.get(2).filter(|token| !matches!(token.text, "*" | "+" | "?"));
    let operator = 2 + usize::from(separator.is_some());
    (separator, t.text(operator), t.get(operator + 1..).unwrap_or_default())
}

fn variables(t: &[Token]) -> Vec<&'static str> {
    let mut names = Vec::new();
    t.walk(&mut |row, i| {
        if row.back(i, 1) == "$" && row.is(i, Kind::Word) {
            names.push(row[i].text);
        }
    });
    names
}

struct Matcher {
    edition: u16,
}

impl Matcher {
    fn whole(&self, pattern: &[Token], t: &[Token], bindings: &mut Bindings) -> Option<()> {
        self.fit(pattern, t, 0, true, bindings).map(drop)
    }

    /// Fits a pattern from `i` on, and gives where it ends.
    fn fit(
        &self,
        mut pattern: &[Token],
        t: &[Token],
        mut i: usize,
        to_end: bool,
        bindings: &mut Bindings,
    ) -> Option<usize> {
        while let Some(first) = pattern.first() {
            if first.text == "$" && pattern.text(1) == "(" {
                return self.repeat(pattern, t, i, to_end, bindings);
            } else if first.text == "$" && pattern.text(2) == ":" {
                let (end, tokens) = self.fragment(pattern.text(3), t, i)?;
                if let Some((own, rest)) = extent::shared_end(&t[i..end])
                    .filter(|_| matches!(pattern.text(3), "ty" | "path"))
                {
                    let mut t = t.to_vec();
                    t[end - 1].text = own;
                    bindings.push((
                        pattern[1].text,
                        Binding::One(self.fragment(pattern.text(3), &t, i)?.1),
                    ));
                    t[end - 1].text = rest;
                    return self.fit(&pattern[4..], &t, end - 1, to_end, bindings);
                }

                bindings.push((pattern[1].text, Binding::One(tokens)));
                (pattern, i) = (&pattern[4..], end);
            } else if first.kind == Kind::Doc {
                pattern = &pattern[1..];
            } else {
                t.get(i).filter(|token| token.text == first.text)?;
                self.whole(first.inner(), t[i].inner(), bindings)?;
                (pattern, i) = (&pattern[1..], i + 1);
            }
        }
        (!to_end || i == t.len()).then_some(i)
    }

    /// Takes as many repetitions as leave the rest of the pattern fitting.
    fn repeat(
        &self,
        pattern: &[Token],
        t: &[Token],
        i: usize,
        to_end: bool,
        bindings: &mut Bindings,
    ) -> Option<usize> {
        let (body, (separator, operator, rest)) = (pattern.inside(1), repetition(pattern));
        let (mut rounds, mut ends) = (Vec::<Bindings>::new(), vec![i]);
        while operator != "?" || rounds.is_empty() {
            let mut start = ends[rounds.len()];
            if let Some(separator) = separator.filter(|_| !rounds.is_empty()) {
                start += 1;
                if t.back(start, 1) != separator.text {
                    break;
                }
            }
            let mut round = Bindings::new();
            match self.fit(body, t, start, false, &mut round) {
                Some(end) if end > start => ends.push(end),
                _ => break,
            }
            rounds.push(round);
        }
        let (known, fewest) = (bindings.len(), usize::from(operator == "+"));
        let (count, end) = (fewest..ends.len()).rev().find_map(|count| {
            bindings.truncate(known);
            Some((count, self.fit(rest, t, ends[count], to_end, bindings)?))
        })?;
        for name in variables(body) {
            let each = rounds[..count].iter_mut().filter_map(|round| {
                let at = round.iter().position(|binding| binding.0 == name)?;
                Some(round.swap_remove(at).1)
            });
            bindings.push((name, Binding::Many(each.collect())));
        }
        Some(end)
    }

    fn fragment(&self, kind: &str, t: &[Token], i: usize) -> Option<(usize, Vec<Token>)> {
        let one = |fits: bool| fits.then(|| (i + 1, vec![t[i].clone()]));
        let is_literal = |i| t.is(i, Kind::Literal) || matches!(t.text(i), "true" | "false");
        let is_new_expression = t.text(i) == "_" || t.text(i) == "const";
        let (text, end) = match kind {
            "tt" => return one(i < t.len()),
            "ident" => return one(t.is(i, Kind::Word) && t[i].text != "_"),
            "lifetime" => return one(t.is(i, Kind::Lifetime)),
            "expr" | "expr_2021" if t.text(i) == "let" => return None,
            "expr" if is_new_expression && self.edition < 2024 => return None,
            "expr_2021" if is_new_expression => return None,
            "expr" | "expr_2021" => ("$expr", extent::expression(t, i)?),
            "literal" if matches!(t.text(i), "$literal" | "$expr") => {
                let inner = t.inside(i);
                return one(self
                    .fragment(kind, inner, 0)
                    .is_some_and(|(end, _)| end == inner.len()));
            }
            "literal" => {
                let last = i + usize::from(t.text(i) == "-");
                ("$literal", is_literal(last).then_some(last + 1)?)
            }
            "block" => ("$block", matches!(t.text(i), "{" | "$block").then_some(i + 1)?),
            "meta" if t.text(i) == "$meta" => return one(true),
            "meta" => ("$meta", meta(t, i)?),
            "ty" => ("$ty", extent::ty(t, i)?),
            "path" => ("$path", extent::path(t, i)?),
            "pat" => ("$pat", extent::pattern(t, i, self.edition >= 2021)?),
            "pat_param" => ("$pat", extent::pattern(t, i, false)?),
            "stmt" => ("$stmt", extent::statement(t, i)?),
            "item" => ("$item", items::end(t, i)?),
            "vis" if i < t.len() => ("$vis", extent::visibility(t, i)),
            _ => return None,
        };
        let mut tokens = t.get(i..end)?.to_vec();
        if !(tokens.len() == 1 && tokens[0].text == text) {
            tokens = vec![Token::new(Kind::Fragment, text, t[i].place).holding(tokens)];
        }
        Some((end, tokens))
    }
}

fn meta(t: &[Token], i: usize) -> Option<usize> {
    let end = if t.text(i) == "unsafe" { i + 1 } else { extent::path(t, i)? };
    match t.text(end) {
        "=" => extent::expression(t, end + 1),
        _ => Some(end + usize::from(t.is(end, Kind::Group))),
    }
}

fn transcribe(
    mut body: &[Token],
    bindings: &[(&str, &Binding)],
    expansion: u32,
    output: &mut Vec<Token>,
) {
    let bound = |name: &str| bindings.iter().rev().find(|b| b.0 == name).map(|b| b.1);
    while let Some(first) = body.first() {
        let start = output.len();
        let lists = || {
            let names = variables(body.inside(1)).into_iter();
            Vec::from_iter(names.filter_map(|name| match bound(name)? {
                Binding::Many(list) => Some((name, list)),
                Binding::One(_) => None,
            }))
        };
        body = match (first.text, body.text(1)) {
            ("$", "(") if !lists().is_empty() => {
                let (lists, (separator, _, rest)) = (lists(), repetition(body));
                for round in 0..lists.iter().map(|list| list.1.len()).min().unwrap_or(0) {
                    output.extend(separator.filter(|_| round > 0).cloned());
                    let mut inner = bindings.to_vec();
                    inner.extend(lists.iter().map(|(name, list)| (*name, &list[round])));
                    transcribe(body.inside(1), &inner, expansion, output);
                }
                rest
            }
            ("$", name) if bound(name).is_some() => {
                if let Some(Binding::One(tokens)) = bound(name) {
                    output.extend_from_slice(tokens);
                }
                &body[2..]
            }
            _ => {
                let mut token = Token { expansion, ..first.clone() };
                if !first.inner().is_empty() {
                    let mut inner = Vec::new();
                    transcribe(first.inner(), bindings, expansion, &mut inner);
                    token = token.holding(inner);
                }
                output.push(token);
                &body[1..]
            }
        };
        if let Some(token) = output.get_mut(start).filter(|token| !token.gap.contains('\n')) {
            token.gap = first.gap;
        }
    }
}

/// Writes fragments out as plain tokens, with brackets where an expression needs
/// them: with `a + b` for `$e`, `$e * 2` becomes `(a + b) * 2`.
pub fn open_fragments(t: &[Token]) -> Vec<Token> {
    let is_fragment = |token: &Token| token.kind == Kind::Fragment;
    let mut output = Vec::with_capacity(t.len());
    for (i, token) in t.iter().enumerate() {
        if !is_fragment(token) && !token.inner().holds(is_fragment) {
            output.push(token.clone());
            continue;
        }
        let mut inner = open_fragments(token.inner());
        if !is_fragment(token) {
            output.push(token.holding(inner));
            continue;
        }
        let Some(first) = inner.first_mut() else { continue };
        first.gap = "";
        let stands_alone = matches!(t.back(i, 1), "" | "," | "=" | ";" | "=>")
            && matches!(t.text(i + 1), "" | "," | ";");
        let binds_tightly = inner.iter().all(|token| {
            token.is_name() || token.kind == Kind::Group || matches!(token.text, "::" | ".")
        });
        let is_value = matches!(token.text, "$expr" | "$literal") && inner.len() > 1;
        let in_pattern = token.text == "$literal" && t.text(i + 1) != ".";
        if is_value && !stands_alone && !binds_tightly && !in_pattern {
            inner = vec![Token::group("(", inner, token.place)];
        }
        // `x as u8 << 1` would not parse.
        if token.text == "$ty" && t.back(i, 1) == "as" && matches!(t.text(i + 1), "<" | "<<") {
            inner = vec![Token::group("(", inner, token.place)];
        }
        inner[0].gap = token.gap;
        output.extend(inner);
    }
    output
}

/// Writes out only the fragments in attributes, so that a `#[$meta]` can be read.
pub fn open_attributes(t: &[Token]) -> Vec<Token> {
    let each = |(i, token): (usize, &Token)| match token.text {
        "[" if t.back(i, 1) == "#" || t.back(i, 1) == "!" && t.back(i, 2) == "#" => {
            token.holding(open_fragments(token.inner()))
        }
        _ if token.inner().holds(|token| token.text == "#") => {
            token.holding(open_attributes(token.inner()))
        }
        _ => token.clone(),
    };
    t.iter().enumerate().map(each).collect()
}

/// Spells out `local_inner_macros`: each `name!` becomes `$crate::name!`.
pub fn with_local_macros(t: &[Token]) -> Vec<Token> {
    let mut output = Vec::new();
    for (i, token) in t.iter().enumerate() {
        if t.is_call(i) && !matches!(t.back(i, 1), "::" | "$") {
            let prefix = lexer::quote("$crate::", token.place);
            output.extend([prefix[0].after(token.gap), prefix[1].clone(), token.after("")]);
        } else if token.kind == Kind::Group && t.text(i + 1) != "=>" {
            output.push(token.holding(with_local_macros(token.inner())));
        } else {
            output.push(token.clone());
        }
    }
    output
}

/// Whether two expansions use one name for a variable or a label. Macros keep the
/// two apart, and their output as plain text would not.
pub fn needs_hygiene(function: &[Token]) -> bool {
    let (mut seen, mut declared) = (FxHashSet::default(), FxHashSet::default());
    function[attributes::skip(function, 0)..].walk(&mut |t, i| {
        let is_variable = t[i].is_name()
            && t[i].text.trim_start_matches('_').starts_with(char::is_lowercase)
            && !matches!(t.back(i, 1), "." | "::" | "fn" | "->" | "as" | "<")
            && !matches!(t.text(i + 1), "::" | "!")
            && !super::is_primitive(t[i].text)
            && !matches!(t[i].text, "self" | "true" | "false");
        let is_label = t[i].kind == Kind::Lifetime && t.text(i + 1) == ":";
        if is_variable || is_label {
            seen.insert((t[i].text, t[i].expansion));
            declared.extend((t.text(i + 1) != "(").then_some(t[i].text));
        }
    });
    let mut names = FxHashSet::default();
    seen.iter().any(|(name, _)| !names.insert(name) && declared.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{lexer::example, spell};

    fn expanded(rules: &'static str, arguments: &'static str) -> Option<Vec<Token>> {
        Some(open_fragments(&expand(&example(rules), &example(arguments), 1, 2021)?))
    }

    #[test]
    fn before_and_after() {
        for (rules, arguments, after) in [
            (
                "($($t:ty)*) => { $( impl A for $t {})* }",
                "u8 V<u8>",
                "impl A for u8 {} impl A for V<u8> {}",
            ),
            ("($e:expr) => { $e * 2 + f($e) }", "a + b", "(a + b) * 2 + f(a + b)"),
            (
                "($($a:ident: $($b:tt)|+),* $(,)?) => { $($($a $b);+);* }",
                "a: 1|2, b: 3,",
                "a 1;a 2;b 3",
            ),
            ("(<$t:ty> $u:ty = 1) => { ($t, $u) }", "<V<u8>> V<V<u8>>= 1", "(V<u8>, V<V<u8>>)"),
            ("($e:expr) => { 1 }; (_) => { 2 }", "_", "2"),
            (
                "($(#[$m:meta])* $v:vis struct $n:ident) => { $(#[$m])* $n }",
                "/// d\nstruct S",
                "#[doc = \" d\"] S",
            ),
        ] {
            assert_eq!(spell(&expanded(rules, arguments).unwrap()), after);
        }
        assert!(expanded("($a:ident) => {}", "1").is_none());
    }

    #[test]
    fn a_variable_of_both_the_macro_and_its_caller_needs_hygiene() {
        let rules = "($n:ident, $e:expr) => { fn f($n: u8) -> u8 { let x = 1; $e } }";
        assert!(needs_hygiene(&expanded(rules, "x, x").unwrap()));
        assert!(!needs_hygiene(&expanded(rules, "y, y.x()").unwrap()));
    }
}
