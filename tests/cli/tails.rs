//! What lies in the rare end of a roll or a game must not spoil an answer.

use crate::common::{BINARY, Row, assert_fails, fraction, number, parse_csv, succeeded};
use std::process::Command;

fn odds(flags: &str, program: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(["odds", "--format", "csv", program]).args(flags.split_whitespace());
    command
}

fn rows(flags: &str, program: &str) -> Vec<Row> {
    parse_csv(&succeeded(odds(flags, program).output().unwrap()))
}

#[test]
fn a_named_list_is_rolled_once() {
    let found = rows("--summary --for n=6", "let p = [d(n)] in [x - y for x in p for y in p]");
    assert_eq!(number(&found[0], "variance"), 0.0);
}

#[test]
fn large_faces_beside_an_exploding_die_pass_through_a_filter() {
    let found = rows("--summary --digits 10", "size([x for x in highest(3d1000, 2) if x < 500] + 2d6!!)");
    assert_eq!(found[0]["mean"], "2.622751501");
}

#[test]
fn an_empty_pool_is_worth_less_than_a_tuple_that_gains() {
    let found = rows("--choices", "best(repeat(k, d{(0,1),(0,2)}) for k in 0..2)");
    assert_eq!(found.iter().find(|row| row["taken"] == "1").unwrap()["option"], "k = 2");
}

#[test]
fn a_penetrating_die_in_a_tail_can_be_worth_nothing() {
    let found = rows("--digits 8", "let n = d6! in count(d(n+1)!p, 0) > 0 given n > 120");
    assert_eq!(number(&found[1], "probability"), 6.443299e-5);
}

#[test]
fn an_error_in_a_tail_is_followed_until_it_shows() {
    let stuck = "def f(n) = if n == 0 then 1 + f(0) else if d2 == 1 then 0 else 1 + f(n)";
    for (program, cause) in [
        ("match d6! { <= 1000 -> 1 }", "fits no case"),
        ("let r = d6! in 7 / (r != 1001) given r > 1", "divide by zero"),
        ("(400 - d6!)d2 >= 0", "negative"),
        ("d(400 - d6!) >= 1", "at least one side"),
        (&format!("{stuck}; if d6! > 1000 then f(0) else f(1)"), "never end"),
    ] {
        for flags in ["", "--summary"] {
            assert_fails(odds(flags, program), 2, cause);
        }
    }
}

#[test]
fn an_error_too_deep_to_follow_leaves_out_what_depends_on_it() {
    let program = "match d6! { <= 1000000000 -> 1 }";
    assert_fails(odds("--exact", program), 2, "cannot be proved");
    assert_fails(odds("--summary", program), 2, "cannot be");
}

#[test]
fn guards_and_complete_matches_keep_their_answers() {
    let guarded = "let n = mod(d6!, 6) in if n != 0 then 60 / n else 0";
    assert_eq!(number(&rows("--summary --digits 6", guarded)[0], "mean"), 27.4);
    let parity = rows("--summary --digits 6", "match mod(d6!, 2) { 0 -> 0, 1 -> 1 }");
    assert_eq!(number(&parity[0], "percent"), 60.0);
    assert_eq!(fraction(&rows("--exact", "match d6! { < 6 -> 0, >= 6 -> 1 }")[1]), "1/6");
}

#[test]
fn a_small_game_is_refused_for_a_fault_however_rare() {
    let end = "if d2 == 1 then 1 else if d2 == 1 then 0";
    for (program, cause) in [
        (format!("def g(n) = if n >= 300 then g(n) else {end} else g(n+1); g(0)"), "never end"),
        (format!("def g(n) = match n {{ < 900 -> {end} else g(n+1) }}; g(0)"), "fits no case"),
        (
            "def g(n) = if d2 == 1 then match n { < 700 -> 1 } else g(min(n+1, 700)); g(0)".into(),
            "fits no case",
        ),
    ] {
        assert_fails(odds("", &program), 2, cause);
    }
}

#[test]
#[ignore = "it explores a game to the limit on states"]
fn states_that_were_never_explored_are_not_taken_to_end() {
    let program = "def f(n) = if n >= 43 then f(n+1) else if d2 == 1 then d2 == 1 else f(n+1); f(0) <= 1";
    assert_fails(odds("--digits 17", program), 2, "keeps growing");
    assert_fails(odds("--exact", program), 2, "cannot be proved");
    let found = parse_csv(std::str::from_utf8(&odds("", program).output().unwrap().stdout).unwrap());
    assert_eq!(found[0]["at_most"], "1.00000000000");
}
