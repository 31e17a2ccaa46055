//! A Nine Nations bot to start from. It beats `random`. Can you make it beat `greedy`?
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
    // Take the best by our measure, and let chance choose between equals.
    let actions = turn["actions"].items().iter().map(Json::text);
    let best = actions.max_by_key(|action| ((worth(&turn["view"], action) * 1e6) as i32, random(1000)));
    best.unwrap().to_owned()
}

/// An action is like "place alba", "strike duna" or "march alba brava 2".
fn worth(view: &Json, action: &str) -> f64 {
    match action.split(' ').collect::<Vec<_>>()[..] {
        ["place" | "reinforce", country] => gain(view, country, 1.0, 0.0),
        ["strike", country] => gain(view, country, 0.0, -1.0),
        ["march" | "airlift", from, to, units] => {
            let units: f64 = units.parse().unwrap();
            gain(view, from, -units, 0.0) + gain(view, to, units, 0.0)
        }
        _ => 0.0, // "repel alba brava" and "subvert alba" are left for you to weigh
    }
}

/// What so many more units in a country add to our chance of claiming it.
fn gain(view: &Json, name: &str, more_mine: f64, more_enemy: f64) -> f64 {
    let country = &view["countries"][name]; // like {"mine": 2, "enemy": 1, "claimed_by": null}
    let (mine, enemy) = (country["mine"].number(), country["enemy"].number());
    chance(mine + more_mine, enemy + more_enemy) - chance(mine, enemy)
}

/// A rough chance of claiming a country with so many units on each side.
fn chance(mine: f64, enemy: f64) -> f64 {
    mine * mine / (mine * mine + enemy * enemy + 8.0)
}
