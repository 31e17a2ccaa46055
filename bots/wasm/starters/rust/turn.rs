//! Reads each turn, calls your act() and writes its answer. You need not change this file.
//!
//! A turn is JSON: `turn["view"]["phase"].text()`, `.number()` or `.items()`. What is missing is
//! `Json::Null`. In a Cargo project, serde_json does the same job.
#![allow(dead_code)]

use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn number(&self) -> f64 {
        if let Json::Number(number) = self { *number } else { 0.0 }
    }

    pub fn text(&self) -> &str {
        if let Json::Text(text) = self { text } else { "" }
    }

    pub fn items(&self) -> &[Json] {
        if let Json::List(items) = self { items } else { &[] }
    }
}

impl std::ops::Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let members: &[_] = if let Json::Object(members) = self { members } else { &[] };
        members.iter().find(|(name, _)| name == key).map_or(&Json::Null, |(_, value)| value)
    }
}

pub fn play(mut act: impl FnMut(&Json) -> String) {
    for line in std::io::stdin().lines() {
        println!("{}", act(&parse(&mut line.unwrap().chars().peekable())));
    }
}

/// A random number below `limit`. It comes from the match's seed, so a match can be played again.
pub fn random(limit: usize) -> usize {
    RandomState::new().build_hasher().finish() as usize % limit
}

fn parse(chars: &mut Peekable<Chars>) -> Json {
    match chars.next().unwrap() {
        '"' => Json::Text(parse_text(chars)),
        '[' => Json::List(parse_until(']', chars, parse)),
        '{' => Json::Object(parse_until('}', chars, |chars| {
            let key = parse(chars).text().to_owned();
            chars.next();
            (key, parse(chars))
        })),
        first => {
            let mut word = String::from(first);
            word.extend(std::iter::from_fn(|| chars.next_if(|next| !",]}".contains(*next))));
            match first {
                'n' => Json::Null,
                't' | 'f' => Json::Bool(first == 't'),
                _ => Json::Number(word.parse().unwrap()),
            }
        }
    }
}

fn parse_until<T>(end: char, chars: &mut Peekable<Chars>, one: fn(&mut Peekable<Chars>) -> T) -> Vec<T> {
    let mut all = Vec::new();
    while chars.next_if_eq(&end).is_none() {
        all.push(one(chars));
        chars.next_if_eq(&',');
    }
    all
}

fn parse_text(chars: &mut Peekable<Chars>) -> String {
    let mut text = String::new();
    loop {
        text.push(match chars.next().unwrap() {
            '"' => return text,
            '\\' => match chars.next().unwrap() {
                'b' => '\x08',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => u8::from_str_radix(&chars.take(4).collect::<String>(), 16).unwrap().into(),
                itself => itself,
            },
            plain => plain,
        });
    }
}
