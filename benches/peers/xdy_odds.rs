//! The xdy side of the comparison: prints one expression's distribution as CSV.

use std::io::{BufWriter, Write, stdout};
use xdy::{Budget, Evaluator, Unobserved, compile};

fn main() {
    let expression = std::env::args().nth(1).expect("an expression");
    let evaluator = Evaluator::new(compile(&expression).expect("xdy's notation"));
    let plan = evaluator.plan_distribution([]).expect("a plan");
    let distribution = plan.build(Budget::UNLIMITED, &Unobserved).expect("no budget");
    let mut out = BufWriter::new(stdout().lock());
    for (outcome, probability) in distribution.to_f64() {
        writeln!(out, "{outcome},{probability:e}").expect("a writable output");
    }
}
