//! A Vanguard bot to start from. It beats `random`. Can you make it beat `greedy`?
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
    let actions: Vec<&str> = turn["actions"].items().iter().map(Json::text).collect();
    let view = &turn["view"];
    let action = match view["phase"].text() {
        // The actions are like "place 2 general". Keep some chance here: rivals can read your logs.
        "setup" => actions[random(actions.len())],
        // The actions are like "advance 4 10" or "advance 7".
        "advance" => actions.iter().max_by_key(|action| worth(view, action)).unwrap(),
        // Roll again, or stop and bank the markers' gains. A bust loses them all.
        _ => {
            // A marker is like {"column": 7, "progress": 6, "gain": 2}.
            let gains = view["markers"].items().iter().map(|marker| marker["gain"].number());
            // The fewer pieces are marching, the likelier a bust is.
            let pieces = view["mine"].items().iter();
            let marching = pieces.filter(|piece| piece["status"].text() == "marching").count();
            if 2.0 * gains.sum::<f64>() < marching as f64 { "roll" } else { "stop" }
        }
    };
    action.to_owned()
}

/// How much we like an advance: strong pieces first, above all the general.
fn worth(view: &Json, action: &str) -> i32 {
    let mut total = 0;
    for column in action.split(' ').filter_map(|word| word.parse::<f64>().ok()) {
        // A piece is like {"column": 7, "rank": "general", "progress": 4, ...}.
        for piece in view["mine"].items().iter().filter(|piece| piece["column"].number() == column) {
            total += match piece["rank"].text() {
                "general" => 4,
                "captain" => 3,
                "sergeant" => 2,
                "soldier" => 1,
                _ => -1,
            };
        }
    }
    total
}
