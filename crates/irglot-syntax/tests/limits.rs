//! `docs/limits.md` has every limit, with its value.

use std::collections::BTreeMap;

const MODULE: &str = include_str!("../src/limits.rs");
const TABLE: &str = include_str!("../../../docs/limits.md");

/// The name and value in a line such as `pub const A: usize = 1 << 4;`.
fn constant(line: &str) -> Option<(&str, u64)> {
    let (name, value) = line.strip_prefix("pub const ")?.split_once(": ")?;
    let number = |text: &str| text.replace('_', "").parse::<u64>().unwrap();
    let value = match value.split_once(" = ")?.1.strip_suffix(';')? {
        "u32::MAX as usize - 1" => 1 << 32,
        value => value.split_once(" << ").map_or_else(|| number(value), |(a, b)| number(a) << number(b)),
    };
    Some((name, value))
}

/// The constant of a row, and the numbers in its value.
fn row(line: &str) -> Option<(&str, Vec<u64>)> {
    let mut cells = line.rsplit('|').skip(1).map(str::trim);
    let name = cells.next()?.strip_prefix('`')?.strip_suffix('`')?;
    let words: Vec<String> = cells.next()?.split(' ').map(|word| word.replace(',', "")).collect();
    let numbers = words.iter().enumerate().filter_map(|(index, word)| {
        let shift = match words.get(index + 1).map(String::as_str) {
            Some("KiB") => 10,
            Some("MiB") => 20,
            Some("GiB") => 30,
            _ => 0,
        };
        Some(word.parse::<u64>().ok()? << shift)
    });
    Some((name, numbers.collect()))
}

#[test]
fn the_table_matches_the_module() {
    let constants: BTreeMap<_, _> = MODULE.lines().filter_map(constant).collect();
    let rows: BTreeMap<_, _> = TABLE.lines().filter_map(row).collect();
    assert!(constants.len() > 20, "the constants were not found");
    assert_eq!(constants.keys().collect::<Vec<_>>(), rows.keys().collect::<Vec<_>>());
    for (name, value) in constants {
        assert!(rows[name].contains(&value), "the table does not give {name} as {value}");
    }
}
