//! The statement's rule, on big integers.

use super::Mistake;
use num_bigint::BigInt;
use std::cmp::Reverse;

pub(super) fn solve(input: &[BigInt], mistake: Mistake) -> String {
    let power = |name| u32::try_from(mistake.room(name)).ok().map(|n| BigInt::from(10).pow(n));
    let [health_room, cost_room, last_room] =
        ["health-digits", "cost-digits", "last-digits"].map(power);
    let [borrow, carry] = ["borrow", "carry"].map(power);
    let fit = |number: &BigInt, room: &Option<BigInt>| {
        room.as_ref().map_or_else(|| number.clone(), |room| number % room)
    };
    let compared = |health: &BigInt| match (mistake.0, *health < BigInt::ZERO) {
        ("last-digit-unseen", false) | ("last-digit-unseen-below", true) => health / 10,
        ("sign-unseen", true) => -health,
        _ => health.clone(),
    };

    let mut health = vec![fit(&input[1], &health_room); 3];
    let costs = input[2..].iter().enumerate().skip(mistake.slip("first-unread"));
    for (mission, cost) in costs.take(mistake.room("missions")) {
        let order = if mission < mistake.room("ties-until") { [2, 0, 1] } else { [0, 2, 1] };
        let sent = order.into_iter().min_by_key(|&fighter| Reverse(compared(&health[fighter])));
        let last = mission + 3 == input.len();
        let cost = fit(&fit(cost, &cost_room), if last { &last_room } else { &None });
        let left = &mut health[sent.unwrap()];
        // A borrow or a carry from the last digit that stops short of this place.
        let chain = if *left < BigInt::ZERO { &carry } else { &borrow };
        let unreached =
            |place: &&BigInt| cost < 10.into() && &*left / *place != (&*left - &cost) / *place;
        let lost = chain.as_ref().filter(unreached).cloned().unwrap_or_default();
        *left -= cost - lost;
    }

    let lines = health.iter().map(|left| {
        // Taking a number from its equal is where a careless subtraction flips the sign.
        let flipped = mistake.is("minus-zero") && *left == BigInt::ZERO && *left != input[1];
        let line = format!("{}{left}", if flipped { "-" } else { "" });
        line[..line.len().min(mistake.room("line"))].to_owned()
    });
    Vec::from_iter(lines).join("\n")
}
