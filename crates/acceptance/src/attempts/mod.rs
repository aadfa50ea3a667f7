//! A contestant's plain solutions, each of which can make one mistake.

mod coupon;
mod highjump;
mod slayers;

use std::str::FromStr;

/// The output of a solution that makes the named `mistake`, such as `none` or `books=7999`.
pub fn attempt(problem: &str, mistake: &str, input: &str) -> String {
    match problem {
        "coupon" => coupon::solve(&numbers(input), Mistake(mistake)),
        "highjump" => highjump::solve(&numbers(input), Mistake(mistake)),
        _ => slayers::solve(&numbers(input), Mistake(mistake)),
    }
}

#[derive(Clone, Copy)]
struct Mistake<'a>(&'a str);

impl Mistake<'_> {
    fn is(self, name: &str) -> bool {
        self.0 == name
    }

    /// 1 if this is the mistake, for a bound that is off by one.
    fn slip(self, name: &str) -> usize {
        self.is(name).into()
    }

    /// The room in a buffer or a loop: 7999 for the mistake `books=7999`, and otherwise enough.
    fn room(self, name: &str) -> usize {
        let given = self.0.split_once('=').filter(|&(key, _)| key == name);
        given.map_or(usize::MAX, |(_, room)| room.parse().unwrap())
    }
}

fn numbers<T: FromStr>(input: &str) -> Vec<T> {
    input.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}
