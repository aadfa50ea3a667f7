//! Parsing and solving, timed apart, each beside its baseline.
//!
//! Groups are `PROBLEM/parse` and `PROBLEM/solve`. Each has every worst-case family at the
//! statement's bound, then the first family from a tenth of the bound to ten times it.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode};
use judge_core::{decimal::Decimal, slayers::Squad};
use judge_io::{Error, Reader};
use judge_problems::{coupon, highjump, slayers, Problem};
use num_bigint::BigInt;
use std::hint::black_box;
use std::ops::{AddAssign, SubAssign};
use std::time::Duration;

/// One input's place in a group.
struct Slot<'a, 'b>(&'a mut BenchmarkGroup<'b, WallTime>, String);

impl Slot<'_, '_> {
    fn time<T>(&mut self, name: &str, mut work: impl FnMut() -> T) {
        self.0.bench_function(BenchmarkId::new(name, &self.1), |bencher| bencher.iter(&mut work));
    }
}

fn group(criterion: &mut Criterion, problem: &Problem, stage: &str, bench: fn(Slot, &str)) {
    let mut group = criterion.benchmark_group(format!("{}/{stage}", problem.name()));
    group.sampling_mode(SamplingMode::Flat);
    let (families, full) = (problem.worst_cases, problem.full_size());
    let sweep = [full / 10, full / 3, full * 3, full * 10].map(|size| (&families[0], size));
    for (family, size) in families.iter().map(|family| (family, full)).chain(sweep) {
        bench(Slot(&mut group, format!("{}/{size}", family.name)), &family.generate(1, size));
    }
    group.finish();
}

fn reader(input: &str) -> Reader<'_> {
    Reader::new(black_box(input).as_bytes())
}

fn std_reader<T: std::str::FromStr>(input: &str) -> Result<Vec<T>, T::Err> {
    black_box(input).split_ascii_whitespace().map(str::parse).collect()
}

fn parse_coupon(mut slot: Slot, input: &str) {
    slot.time("ours", || coupon_bin::read(&mut reader(input)).unwrap());
    slot.time("std", || std_reader::<u64>(input).unwrap());
}

fn solve_coupon(mut slot: Slot, input: &str) {
    let (costs, value) = coupon_bin::read(&mut reader(input)).unwrap();
    slot.time("ours", || judge_core::coupon::order(costs.clone(), black_box(value)));
    slot.time("two-pointers", || coupon::two_pointers(costs.clone(), black_box(value)));
}

fn parse_highjump(mut slot: Slot, input: &str) {
    let count = |total: usize, batch: &[u32]| Ok::<_, Error>(total + black_box(batch).len());
    slot.time("ours", || highjump_bin::read(&mut reader(input), |_| Ok(0), count).unwrap());
    slot.time("std", || std_reader::<u32>(input).unwrap());
}

fn solve_highjump(mut slot: Slot, input: &str) {
    let (jumpers, record) = highjump::read(input.as_bytes()).unwrap();
    slot.time("ours", || judge_core::highjump::podium(jumpers, black_box(&record)).unwrap());
    slot.time("search", || highjump::rank(&highjump::search(jumpers, black_box(&record)).unwrap()));
}

fn parse_slayers(mut slot: Slot, input: &str) {
    fn each_number(input: &str, mut parse: impl FnMut(&[u8])) {
        let mut reader = reader(input);
        let (missions, health) = slayers_bin::read_header(&mut reader).unwrap();
        parse(health);
        (1..=missions)
            .for_each(|i| parse(slayers_bin::read_cost(&mut reader, i, missions).unwrap()));
    }
    let mut number = Decimal::default();
    slot.time("ours", || {
        each_number(input, |text| black_box(&mut number).set_digits(text).unwrap())
    });
    slot.time("num-bigint", || {
        each_number(input, |text| drop(black_box(BigInt::parse_bytes(text, 10))))
    });
}

fn solve_slayers(mut slot: Slot, input: &str) {
    fn play<N>(numbers: &[N]) -> [N; 3]
    where
        N: Clone + Default + Ord + for<'a> AddAssign<&'a N> + for<'a> SubAssign<&'a N>,
    {
        let mut squad = Squad::new(numbers[1].clone()).unwrap();
        for cost in black_box(&numbers[2..]) {
            squad.send(cost).unwrap();
        }
        squad.health()
    }
    let (decimal, binary) =
        (std_reader::<Decimal>(input).unwrap(), std_reader::<BigInt>(input).unwrap());
    slot.time("ours", || play(&decimal));
    slot.time("num-bigint", || play(&binary));
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    group(&mut criterion, &coupon::PROBLEM, "parse", parse_coupon);
    group(&mut criterion, &coupon::PROBLEM, "solve", solve_coupon);
    group(&mut criterion, &highjump::PROBLEM, "parse", parse_highjump);
    group(&mut criterion, &highjump::PROBLEM, "solve", solve_highjump);
    group(&mut criterion, &slayers::PROBLEM, "parse", parse_slayers);
    group(&mut criterion, &slayers::PROBLEM, "solve", solve_slayers);
    criterion.final_summary();
}
