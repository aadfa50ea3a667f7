//! Expands one call of a `macro_rules!` macro.
//!
//! The bundler expands the calls that stand in place of items, to see what they
//! define and to keep only part of it. Calls inside functions stay as they are.

mod matcher;
mod output;

pub use output::{needs_hygiene, open_attributes, open_fragments};

use super::{lexer, Kind, Token, Tokens};
use matcher::Matcher;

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
