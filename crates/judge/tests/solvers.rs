//! Our solvers against the reference solvers, readers included.

use itertools::Itertools;
use judge::builtin::{Problem, PROBLEMS};
use judge_io::Reader;

#[test]
fn both_solvers_agree_on_every_input() {
    for Problem { spec: problem, solver, .. } in PROBLEMS {
        let mut inputs = (problem.edges)().into_iter().map(|(_, input)| input).collect_vec();
        let least = *problem.sizes.start();
        for family in problem.families() {
            let small = (least..least + 40).chain([least + 200]).cartesian_product(0..3);
            inputs.extend(small.map(|(size, seed)| family.generate(seed, size)));
            inputs.push(family.generate(1, problem.full_size()));
        }
        for input in inputs {
            let ours = (solver.solve)(&mut Reader::new(input.as_bytes()));
            assert_eq!(ours.unwrap(), problem.answer(input.as_bytes()).unwrap());
        }
    }
}
