//! A contestant's solution as a command: `attempt PROBLEM MISTAKE`.

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", judge_acceptance::attempt(&args[1], &args[2], &input));
}
