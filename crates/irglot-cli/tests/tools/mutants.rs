//! `diff` is empty exactly when two mutants' prints agree up to names.

use std::collections::HashMap;

use fastrand::Rng;
use irglot::{Document, Options, PrintOptions, Source};

/// A kind of op, and two earlier positions. There are few kinds, so that equal-looking ops abound.
type Step = (usize, usize, usize);

const KINDS: usize = 6;

fn random_step(random: &mut Rng, position: usize) -> Step {
    (random.usize(..KINDS), random.usize(..=position), random.usize(..=position))
}

fn mutant(random: &mut Rng, steps: &[Step]) -> Vec<Step> {
    let mut steps = steps.to_vec();
    for _ in 0..random.usize(..3) {
        let at = random.usize(..steps.len());
        let (kind, left, right) = random_step(random, at);
        match random.usize(..3) {
            0 => steps[at].0 = kind,
            1 => steps[at].1 = left,
            _ => steps[at].2 = right,
        }
    }
    // The result always needs the parameter.
    steps.push((KINDS - 1, 0, steps.len()));
    steps
}

/// Functions, aliases and distinct ids are named at random.
fn mlir(random: &mut Rng, steps: &[Step]) -> String {
    let mut names = [0, 1, 2];
    random.shuffle(&mut names);
    let mut text = String::new();
    for (width, name) in names.iter().enumerate() {
        text += &format!("#l{name} = #toy.layout<{width}>\n");
    }
    text += "func.func @main(%v0: f32) -> f32 {\n";
    for (own, &(kind, left, right)) in (1..).zip(steps) {
        let (name, unary) = (names[right % 3], ": (f32) -> f32");
        let op = match kind {
            0 => "arith.constant 1.0 : f32".to_owned(),
            1 | 2 => format!("arith.addf %v{left}, %v{right} : f32"),
            3 => format!("call @f{name}(%v{left}) {unary}"),
            4 => format!("\"toy.mark\"(%v{left}) {{id = distinct[{name}]<>}} {unary}"),
            _ => format!("\"toy.cast\"(%v{left}) {{to = !toy.tile<#l{name}>}} {unary}"),
        };
        text += &format!("%v{own} = {op}\n");
    }
    text += &format!("return %v{} : f32\n}}\n", steps.len());
    for (op, name) in ["math.exp", "math.log", "math.sin"].iter().zip(names) {
        text += &format!(
            "func.func private @f{name}(%x: f32) -> f32 {{\n%y = {op} %x : f32\nreturn %y : f32\n}}\n"
        );
    }
    text
}

/// Only what the root needs, in a random order unless it has a schedule.
fn hlo(random: &mut Rng, steps: &[Step], is_scheduled: bool) -> String {
    let operands = |own: usize| match own.checked_sub(1).map(|step| steps[step]) {
        None | Some((0, ..)) => vec![],
        Some((_, left, right)) => vec![left, right],
    };
    let mut needed = vec![0, steps.len()];
    for own in (0..=steps.len()).rev() {
        needed.extend(if needed.contains(&own) { operands(own) } else { vec![] });
    }
    needed.sort_unstable();
    needed.dedup();
    let (mut text, mut written) =
        (format!("HloModule m, is_scheduled={is_scheduled}\nENTRY e {{\n"), Vec::new());
    let salt = random.usize(..1000);
    while !needed.is_empty() {
        let position = if is_scheduled { 0 } else { random.usize(..needed.len()) };
        if !operands(needed[position]).iter().all(|operand| written.contains(operand)) {
            continue;
        }
        let own = needed.remove(position);
        let list =
            operands(own).iter().map(|operand| format!("v{operand}_{salt}")).collect::<Vec<_>>().join(", ");
        let op = match own.checked_sub(1).map(|step| steps[step].0) {
            None => "parameter(0)".to_owned(),
            Some(0) => "constant(1)".to_owned(),
            Some(1 | 2) => format!("rng({list}), distribution=rng_uniform"),
            Some(_) => format!("add({list})"),
        };
        text += &format!("{}v{own}_{salt} = f32[] {op}\n", if own == steps.len() { "ROOT " } else { "" });
        written.push(own);
    }
    text + "}\n"
}

/// The print, with aliases written out and each name replaced by its rank. `v` starts HLO's names in a signature.
fn print_without_names(document: &Document) -> Vec<String> {
    let mut text = document.to_text(&PrintOptions::new()).unwrap();
    for (alias, value) in
        text.clone().lines().filter(|line| line.starts_with("#l")).filter_map(|it| it.split_once(" = "))
    {
        text = text.replace(&format!("{alias} = {value}\n"), "").replace(alias, value);
    }
    // A function is known by its body, and an id by where it first occurs.
    let mut ranks = HashMap::new();
    let text = text.replace("distinct[", "distinct %id").replace("(v", "(%v");
    let words = text.split(|letter: char| letter.is_whitespace() || "(),:]".contains(letter));
    let ranked = words.map(|word| match word.starts_with(['%', '@']) {
        true => {
            let next = ranks.len();
            ranks.entry(word).or_insert(next).to_string()
        }
        false => word.to_owned(),
    });
    ranked.collect()
}

#[test]
fn a_diff_is_empty_exactly_when_the_prints_agree() {
    let mut outcomes = [0; 2];
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let original: Vec<Step> = (0..9).map(|position| random_step(&mut random, position)).collect();
        let [old, new] = [(); 2].map(|()| {
            let steps = mutant(&mut random, &original);
            let text = if seed % 3 == 0 {
                mlir(&mut random, &steps)
            } else {
                hlo(&mut random, &steps, seed % 3 == 1)
            };
            Document::parse(Source::new("mutant", text), &Options::new())
        });
        let (diff, agree) = (old.diff(&new), print_without_names(&old) == print_without_names(&new));
        let texts = [&old, &new].map(|document| document.source().text()).join("\n");
        assert_eq!(diff.is_empty(), agree, "seed {seed}\n{texts}\n{}", diff.to_json());
        for (before, after) in
            diff.changes.iter().flat_map(|it| &it.details).filter_map(|it| it.split_once(" → "))
        {
            assert!(!before.ends_with(&format!(": {after}")), "seed {seed}: {before} → {after}");
        }
        outcomes[usize::from(agree)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
