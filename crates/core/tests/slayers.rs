//! `Decimal` against num-bigint, and the rule against the statement.

use judge_core::decimal::{Decimal, ParseError};
use judge_core::slayers::{Fighter, Negative, Squad};
use judge_problems::slayers::{input, PROBLEM};
use judge_problems::Rng;
use num_bigint::BigInt;

/// Digits in long stretches of zeros and nines, with a length at or beside a limb boundary.
fn digits(rng: &mut Rng) -> String {
    let len = (16 * rng.below(10) + rng.below(3)).max(2) - 1;
    let mut text = String::new();
    while text.len() < len {
        let digit = [0, 9, rng.below(10)][rng.below(3)];
        text += &digit.to_string().repeat(1 + rng.below(5).pow(3));
    }
    text[..len].to_owned()
}

#[test]
fn decimal_matches_num_bigint() {
    let mut rng = Rng::new(1);
    for _ in 0..30_000 {
        let first = digits(&mut rng);
        let second = match rng.below(4) {
            0 => first.clone(),
            1 => format!("{}{}", &first[..first.len() - 1], rng.below(10)),
            _ => digits(&mut rng),
        };
        let texts =
            [first, second].map(|text| ["", "+", "-", "-"][rng.below(4)].to_owned() + &text);
        let [a, b] = texts.clone().map(|text| text.parse::<Decimal>().unwrap());
        let [x, y] = texts.clone().map(|text| text.parse::<BigInt>().unwrap());
        assert_eq!((a.cmp(&b), a == b), (x.cmp(&y), x == y), "{texts:?}");
        let (mut sum, mut difference) = (a.clone(), a.clone());
        sum += &b;
        difference -= &b;
        for (found, expected) in [(sum, &x + &y), (difference, &x - &y), (a, x)] {
            assert_eq!(found.to_string(), expected.to_string(), "{texts:?}");
            assert_eq!(Ok(found), expected.to_string().parse(), "one value, one form");
        }
    }
}

#[test]
fn decimal_refuses_what_is_not_a_whole_number() {
    for text in ["", "-", "+", "--1", "+-1", " 1", "1 ", "1.0", "1_000", "/", ":", "١"] {
        assert_eq!(text.parse::<Decimal>(), Err(ParseError), "{text:?}");
    }
    let mut number: Decimal = "-5".parse().unwrap();
    assert_eq!(format!("{number:>4}"), "  -5");
    assert_eq!(number.set_digits(b"12x"), Err(ParseError));
    assert_eq!(number, Decimal::default());
}

macro_rules! play {
    ($number:ty, $health:expr, $costs:expr) => {{
        let mut squad = Squad::<$number>::new($health.parse().unwrap()).unwrap();
        for cost in $costs {
            squad.send(&cost.parse().unwrap()).unwrap();
        }
        squad.health().map(|health| format!("{health}\n")).concat()
    }};
}

#[test]
fn the_rule_matches_the_statement_on_both_numbers() {
    let mut rng = Rng::new(2);
    for round in 0..1500 {
        let missions = if round % 100 == 0 { 9000 } else { rng.below(20) };
        // A small stock of numbers makes for ties, and for health of exactly zero.
        let stock = ["0".into(), "1".into(), digits(&mut rng), digits(&mut rng)];
        let health = &stock[rng.below(4)];
        let costs: Vec<_> = (0..missions).map(|_| &stock[rng.below(4)]).collect();
        let expected = PROBLEM.answer(input(health, &costs).as_bytes()).unwrap();
        assert_eq!(play!(Decimal, health, &costs), expected);
        assert_eq!(play!(BigInt, health, &costs), expected);
    }
}

#[test]
fn a_negative_health_or_cost_is_refused_and_changes_nothing() {
    assert_eq!(Squad::new(-1).err(), Some(Negative));
    let mut squad = Squad::new(5).unwrap();
    assert_eq!(squad.send(&-1), Err(Negative));
    assert_eq!(squad.send(&2), Ok(Fighter::Inosuke));
    assert_eq!(squad.health(), [5, 5, 3]);
}
