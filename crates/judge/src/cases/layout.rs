//! What a file's path says about its part in a case.
//!
//! | Layout | Input | Answer | Case |
//! |---|---|---|---|
//! | online-judge-tools, Kattis | `a.in` | `a.out`, `a.ans` | `a` |
//! | Polygon | `01` | `01.a` | `01` |
//! | AtCoder | `in/a.txt` | `out/a.txt` | `in/a` |
//! | Numbered | `input1.txt` | `output1.txt` | `input1` |

/// The extensions that are no part of a case's name.
const EXTENSIONS: [&str; 5] = ["in", "ans", "a", "out", "txt"];
/// The words for an input and for its answer, as a folder's name or the start of a file's.
const WORDS: [(&str, &str); 2] = [("input", "output"), ("in", "out")];

/// A file's part in a case. Of several answers, the first in this order is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Input,
    /// A name such as `input.txt`, `info.txt` or `main`, which is an input only if it has an answer.
    MaybeInput,
    DotAns,
    DotA,
    /// In an `out` folder, or named like `output1.txt`.
    Output,
    /// Last, because some editors keep the attempt's own output there.
    DotOut,
}

/// The name of the case that `path` belongs to, and its role there. Letter case is ignored.
pub(super) fn classify(path: &str, executable: bool) -> Option<(String, Role)> {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = file
        .rsplit_once('.')
        .map(|(stem, extension)| (stem, extension.to_ascii_lowercase()))
        .filter(|(_, extension)| EXTENSIONS.contains(&&extension[..]))
        .unwrap_or((file, String::new()));
    let parent = folder.rsplit('/').nth(1).unwrap_or_default();
    let above = &folder[..folder.len().saturating_sub(parent.len() + 1)];

    if let Some((input, _)) = WORDS.iter().find(|(_, output)| parent.eq_ignore_ascii_case(output)) {
        // Both at once: `output/output1.txt` answers `input/input1.txt`.
        let renamed = numbered(stem).filter(|_| *input == "input");
        let stem = renamed.map_or(stem.into(), |(name, _)| name);
        return Some((format!("{above}{input}/{stem}"), Role::Output));
    }
    let in_inputs = WORDS.iter().any(|(input, _)| parent.eq_ignore_ascii_case(input));
    let role = match &extension[..] {
        "in" => Role::Input,
        "ans" => Role::DotAns,
        "a" => Role::DotA,
        "out" => Role::DotOut,
        _ if in_inputs => Role::Input,
        "txt" => return numbered(stem).map(|(name, role)| (format!("{folder}{name}"), role)),
        _ if file.bytes().all(|byte| byte.is_ascii_digit()) && !executable => Role::Input,
        _ if file.contains('.') => return None,
        _ => Role::MaybeInput,
    };
    Some((format!("{folder}{stem}"), role))
}

/// For `input1` and `output1`, or `in_1` and `out_1`.
fn numbered(stem: &str) -> Option<(String, Role)> {
    let after = |word: &str| {
        let (start, rest) = stem.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    };
    WORDS.into_iter().find_map(|(input, output)| match (after(input), after(output)) {
        (_, Some(rest)) => Some((format!("{input}{rest}"), Role::Output)),
        (Some(rest), _) => {
            let word = input == "in" && rest.starts_with(char::is_alphabetic);
            Some((
                stem.into(),
                if word || rest.is_empty() { Role::MaybeInput } else { Role::Input },
            ))
        }
        _ => None,
    })
}

/// A key that sorts `2` before `10`: a number is its length, then its digits.
pub(super) fn natural(name: &str) -> Vec<(u8, usize, Vec<u8>)> {
    let lower = name.to_lowercase();
    let chunks = lower.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let key = |chunk: &[u8]| {
        let digits = Vec::from_iter(chunk.iter().copied().skip_while(|&byte| byte == b'0'));
        (if chunk[0].is_ascii_digit() { b'0' } else { chunk[0] }, digits.len(), digits)
    };
    chunks.map(key).collect()
}
