//! A first bot for any game. It plays at random.
//!
//! Build: BUILD
//! Print with eprintln!. That is kept for you, beside the step at which you printed it.

mod turn;
use turn::{random, Json};

fn main() {
    turn::play(act);
}

/// Called at each of your decisions. Return one of the turn's actions.
fn act(turn: &Json) -> String {
    // turn["view"] is all that your seat may know. To see it: eprintln!("{:?}", turn["view"]).
    let actions = turn["actions"].items();
    actions[random(actions.len())].text().to_owned()
}
