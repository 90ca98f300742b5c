//! The file tests provoke nearly every rule of every verifier.
//!
//! A rule is a place in the source that words an error, such as an `ensure!`. It is provoked if an error in a
//! blessed `.out` file fits its format string. Each error counts for one rule, the one that it fits best, and a
//! rule of the dialect `D` counts only the files `dialects/D.*` and `dialects/D-*`. So the product needs no
//! instrumentation. With `-- --nocapture`, this lists the rules that are not provoked.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const LEAST_PERCENT: usize = 90;

/// What stands in front of a rule's arguments.
const OPENERS: [&str; 10] = [
    "ensure!(",
    "require!(",
    "refuse!(",
    ".error(",
    "ShapeError::new(",
    "Stop::Invalid(",
    " fail(",
    " invalid(",
    ".invalid(",
    "Err(format!(",
];

struct Rule {
    place: String,
    format: String,
    /// The text between the format's placeholders.
    pieces: Vec<String>,
    dialect: Option<String>,
    is_provoked: bool,
}

impl Rule {
    fn fits(&self, error: &Error) -> bool {
        let is_in_scope = self.dialect.as_ref().is_none_or(|dialect| *dialect == error.subject);
        let mut pieces = self.pieces.iter();
        is_in_scope
            && pieces.try_fold(&*error.message, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
    }

    fn precision(&self) -> usize {
        self.pieces.iter().map(String::len).sum()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Error {
    /// The name of its test, up to the first `-` or `.`.
    subject: String,
    place: String,
    message: String,
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The path within `folder` and the text of each file there that has this extension.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let folder = root().join(folder);
    let walk = ignore::WalkBuilder::new(&folder).sort_by_file_path(Path::cmp).build();
    let paths = walk.map(|entry| entry.unwrap().into_path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    let read = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    wanted.map(|path| (path.strip_prefix(&folder).unwrap().to_owned(), read(&path))).collect()
}

/// The value of the Rust string literal whose opening quote `text` follows.
fn string_literal(text: &mut std::str::Chars<'_>) -> String {
    let mut value = String::new();
    while let Some(next) = text.next().filter(|&next| next != '"') {
        match if next == '\\' { text.next() } else { Some(next) } {
            Some('\n' | '\r') => *text = text.as_str().trim_start().chars(),
            other => value.extend(other),
        }
    }
    value
}

/// The first sentence among the arguments at the start of `text`. A call that only hands on a message has none.
fn format_string(text: &str) -> Option<String> {
    let (mut text, mut depth) = (text.chars(), 1);
    while depth > 0 {
        match text.next()? {
            '(' => depth += 1,
            ')' => depth -= 1,
            '"' => match string_literal(&mut text) {
                literal if literal.contains(' ') && depth <= 2 => return Some(literal),
                _ => {}
            },
            _ => {}
        }
    }
    None
}

fn pieces(format: &str) -> Vec<String> {
    let masked = format.replace("{{", "\u{1}").replace("}}", "\u{2}");
    let pieces = masked.split('{').map(|part| part.split_once('}').map_or(part, |(_, after)| after));
    pieces.map(|piece| piece.replace('\u{1}', "{").replace('\u{2}', "}")).collect()
}

/// The dialect whose hooks are in the file at `path`, if there is a definition of that name.
fn dialect_of(path: &Path) -> Option<String> {
    let name = Path::new(path.iter().next()?).file_stem()?.to_str()?;
    let definition = root().join(format!("crates/irglot-dialects/definitions/imported/{name}.dialect"));
    definition.exists().then(|| name.to_owned())
}

fn rules_in(folder: &str) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (path, text) in files(folder, "rs") {
        let source = text.split("#[cfg(test)]").next().unwrap();
        let is_of_releases = path.iter().any(|part| part.to_string_lossy().starts_with("releases"));
        let dialect = dialect_of(&path).filter(|_| folder.contains("irglot-dialects") && !is_of_releases);
        let mut sites: Vec<_> = OPENERS.iter().flat_map(|opener| source.match_indices(opener)).collect();
        sites.sort_unstable();
        for (offset, opener) in sites {
            let Some(format) = format_string(&source[offset + opener.len()..]) else { continue };
            let line = source[..offset].matches('\n').count() + 1;
            rules.push(Rule {
                place: format!("{folder}/{}:{line}", path.display()),
                pieces: pieces(&format),
                format,
                dialect: dialect.clone(),
                is_provoked: false,
            });
        }
    }
    rules
}

/// The blessed errors and warnings whose codes start with `prefix`.
fn blessed_errors(prefix: &str) -> BTreeSet<Error> {
    let mut errors = BTreeSet::new();
    for (path, text) in files("tests/cli", "out") {
        let name = path.file_name().unwrap().to_string_lossy();
        let subject = name.split(['-', '.']).next().unwrap();
        for line in text.lines() {
            let coded = line.split_once("error[").or_else(|| line.split_once("warning["));
            let Some((place, coded)) = coded.filter(|(_, coded)| coded.starts_with(prefix)) else { continue };
            let Some((_, message)) = coded.split_once("]: ") else { continue };
            errors.insert(Error { subject: subject.into(), place: place.into(), message: message.into() });
        }
    }
    errors
}

fn assert_provoked(folders: &[&str], code_prefix: &str) {
    let mut rules: Vec<Rule> = folders.iter().flat_map(|folder| rules_in(folder)).collect();
    assert!(rules.len() > 20, "the rules were not found");
    for error in blessed_errors(code_prefix) {
        let fitting = rules.iter_mut().filter(|rule| rule.fits(&error));
        // Of several rules with the same words, each needs an error of its own.
        if let Some(best) = fitting.min_by_key(|rule| (Reverse(rule.precision()), rule.is_provoked)) {
            best.is_provoked = true;
        }
    }
    let others: Vec<&Rule> = rules.iter().filter(|rule| !rule.is_provoked).collect();
    for rule in &others {
        println!("{}: {}", rule.place, rule.format);
    }
    let (provoked, all) = (rules.len() - others.len(), rules.len());
    println!("the file tests provoke {provoked} of {all} rules in {}", folders.join(", "));
    assert!(provoked * 100 >= all * LEAST_PERCENT, "fewer than {LEAST_PERCENT}% of the rules are provoked");
}

#[test]
fn mlir_rules_are_provoked() {
    assert_provoked(&["crates/irglot-dialects/src"], "mlir/");
}

#[test]
fn hlo_rules_are_provoked() {
    assert_provoked(&["crates/irglot-hlo/src/verify"], "hlo/");
}

#[test]
fn relay_rules_are_provoked() {
    assert_provoked(&["crates/irglot-relay/src/relations", "crates/irglot-relay/src/parameters"], "relay/");
}

#[test]
fn shared_shape_rules_are_provoked() {
    assert_provoked(&["crates/irglot-shapes/src"], "");
}
