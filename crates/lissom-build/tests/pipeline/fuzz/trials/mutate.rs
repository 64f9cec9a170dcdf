//! Changes a file a little: by its structure if it is JSON, by its words if it is text, or by its bytes.

use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;
use serde_json::{Value, json};

const NUMBERS: &str = "0 1 -1 2 3 7 0.5 -0.5 127 128 255 256 4096 65535 65536 1000000 -1000000 16777216 \
    1073741824 2147483647 -2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615 \
    1e-40 1e-9 1e9 1e19 -1e19 3e38 -3e38 1e39 1e308";
const WORDS: [&str; 12] = ["", " ", "NaN", "inf", "é", "图", "..", "/", "#", "*", "%", "\u{0}"];
const FIELDS: [u32; 10] = [
    0,
    1,
    0xffff,
    0x0100_0000,
    0x7fff_ffff,
    0x8000_0000,
    !0,
    0x7f7f_ffff,
    0x7f80_0000,
    0x7fc0_0000,
];

pub fn any(file: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..=3) {
        let way = random.usize(..8);
        match (str::from_utf8(&file), serde_json::from_slice(&file)) {
            (_, Ok(json)) if way > 1 => file = by_structure(json, random).to_string().into(),
            (Ok(text), _) if way > 0 => file = by_words(text, random).into(),
            _ => by_bytes(&mut file, random),
        }
    }
    file
}

fn number(random: &mut Rng) -> &'static str {
    random.choice(Vec::from_iter(NUMBERS.split(' '))).unwrap()
}

fn by_structure(mut json: Value, random: &mut Rng) -> Value {
    let mut pointers = vec![String::new()];
    for next in 0.. {
        let Some(parent) = pointers.get(next).cloned() else { break };
        let keys: Vec<_> = match json.pointer(&parent).unwrap() {
            Value::Array(items) => (0..items.len()).map(|at| at.to_string()).collect(),
            Value::Object(fields) => {
                fields.keys().map(|key| key.replace('~', "~0").replace('/', "~1")).collect()
            }
            _ => Vec::new(),
        };
        pointers.extend(keys.iter().map(|key| format!("{parent}/{key}")));
    }
    let other = json.pointer(random.choice(&pointers).unwrap()).unwrap().clone();
    let value = json.pointer_mut(random.choice(&pointers).unwrap()).unwrap();
    match (value, random.usize(..8)) {
        (value, 0) => *value = other,
        (value, 1) => {
            *value = random.choice([json!(null), json!([]), json!({}), json!("")]).unwrap()
        }
        (Value::Bool(flag), _) => *flag ^= true,
        (Value::String(text), _) if let Value::String(other) = other => *text = other,
        (Value::String(text), _) => *text = by_words(text, random),
        (Value::Array(items), way) if !items.is_empty() => {
            let item = items.remove(random.usize(..items.len()));
            for _ in 0..way % 3 {
                items.insert(random.usize(..=items.len()), item.clone());
            }
        }
        (Value::Object(fields), _) if let Value::Object(others) = other => fields.extend(others),
        (Value::Object(fields), _) => fields.retain(|_, _| random.u8(..4) > 0),
        (value, _) => *value = number(random).parse().unwrap(),
    }
    json
}

fn by_words(text: &str, random: &mut Rng) -> String {
    static KINDS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [r"-?[0-9][0-9.]*", r"[\w.]+", r#"[\w-]+=("[^"]*"|\S*)|<[^<>]*/>"#, r".*\n"]
            .map(|pattern| Regex::new(pattern).unwrap())
    });
    let kind = random.usize(..6).saturating_sub(2);
    let found: Vec<_> = KINDS[kind].find_iter(text).collect();
    let (Some(old), Some(other)) = (random.choice(&found), random.choice(&found)) else {
        return random.choice(WORDS).unwrap().into();
    };
    let new = match (kind, random.usize(..4)) {
        (_, 0) => other.as_str().to_owned(),
        (0, _) => number(random).into(),
        (1, _) => random.choice(WORDS).unwrap().into(),
        (_, 1) => format!("{}{}", old.as_str(), other.as_str()),
        (_, way) => old.as_str().repeat(2 * (way - 2)),
    };
    [&text[..old.start()], &new, &text[old.end()..]].concat()
}

fn by_bytes(file: &mut Vec<u8>, random: &mut Rng) {
    // Headers come first, and decide the most.
    let reach = if random.bool() { file.len().min(100) } else { file.len() };
    let start = random.usize(..=reach);
    let (length, new): (usize, Vec<u8>) = match random.usize(..8) {
        0 => (random.usize(1..20), Vec::new()),
        1 => {
            (0, file[random.usize(..=start)..].iter().take(random.usize(1..40)).copied().collect())
        }
        2 => (4, random.choice(FIELDS).unwrap().to_le_bytes().into()),
        // As postcard writes a large number.
        3 => (1, [vec![0xff; random.usize(1..5)], vec![random.u8(..16)]].concat()),
        4 => (1, vec![random.u8(..4)]),
        5 if random.u8(..4) == 0 => (file.len(), Vec::new()),
        _ => (1, vec![random.u8(..)]),
    };
    file.splice(start..file.len().min(start + length), new);
}
