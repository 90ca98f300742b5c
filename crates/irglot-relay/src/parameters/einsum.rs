//! The equations of `einsum`.

use std::collections::{BTreeMap, BTreeSet};

use irglot_shapes::{Extent, Result, ShapeError, broadcast, require};

/// Stands for `...` in an equation.
const ELLIPSIS: char = '…';

/// The name of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// One that the equation names.
    Letter(char),
    /// One that `...` stands for, counted from the last.
    Batch(usize),
}

/// An equation, with the extents that its operands give to its labels.
pub struct Einsum<D> {
    /// The axes of each operand.
    pub inputs: Vec<Vec<Label>>,
    /// The axes of the result.
    pub output: Vec<Label>,
    extents: BTreeMap<Label, D>,
}

/// The product of the result so far with the next operand. Axes that only one of them has, and nothing later
/// needs, are summed beforehand.
pub struct Contraction {
    /// The axes that remain of the result so far.
    pub lhs: BTreeSet<Label>,
    /// The axes that remain of the operand.
    pub rhs: BTreeSet<Label>,
    /// The axes of the product.
    pub result: BTreeSet<Label>,
}

impl<D: Extent> Einsum<D> {
    /// equation ::= term (`,` term)* (`->` term)?
    pub fn parse(equation: &str, shapes: &[impl AsRef<[D]>]) -> Result<Self> {
        let equation = equation.replace(' ', "").replace("...", &ELLIPSIS.to_string());
        let (terms, output) = equation.split_once("->").map_or((&*equation, None), |(a, b)| (a, Some(b)));
        require!(terms.split(',').count() == shapes.len(), "the equation needs one term for each tensor");
        let mut einsum = Self { inputs: Vec::new(), output: Vec::new(), extents: BTreeMap::new() };
        for (term, shape) in terms.split(',').zip(shapes) {
            einsum.add_input(term, shape.as_ref())?;
        }

        let letters = || terms.chars().filter(char::is_ascii_alphabetic);
        let is_single = |letter: &char| letters().filter(|other| other == letter).nth(1).is_none();
        let unsummed = letters().collect::<BTreeSet<_>>().into_iter().filter(is_single);
        let output =
            output.map_or_else(|| std::iter::once(ELLIPSIS).chain(unsummed).collect(), str::to_owned);
        let mut unused: BTreeSet<Label> = einsum.extents.keys().copied().collect();
        for letter in output.chars() {
            match letter {
                ELLIPSIS => einsum.output.extend(unused.split_off(&Label::Batch(0)).into_iter().rev()),
                _ if unused.remove(&Label::Letter(letter)) => einsum.output.push(Label::Letter(letter)),
                _ => {
                    return Err(ShapeError::new(format!(
                        "the output's `{letter}` is repeated, or in no input"
                    )));
                }
            }
        }
        Ok(einsum)
    }

    /// term ::= letter* (`...` letter*)?
    fn add_input(&mut self, term: &str, shape: &[D]) -> Result<()> {
        let (before, after) = term.split_once(ELLIPSIS).unwrap_or((term, ""));
        let is_term = before.chars().chain(after.chars()).all(|letter| letter.is_ascii_alphabetic());
        require!(is_term, "`{term}` is not a term of an equation");
        let named = before.len() + after.len();
        let fits = named == shape.len() || (named < shape.len() && term.contains(ELLIPSIS));
        require!(fits, "`{term}` does not fit a tensor of rank {}", shape.len());
        let batch = (0..shape.len() - named).rev().map(Label::Batch);
        let labels: Vec<Label> =
            before.chars().map(Label::Letter).chain(batch).chain(after.chars().map(Label::Letter)).collect();
        for (&label, &dim) in labels.iter().zip(shape) {
            let extent = self.extents.entry(label).or_insert(dim);
            *extent = broadcast(&[*extent], &[dim])?[0];
        }
        self.inputs.push(labels);
        Ok(())
    }

    /// The extents of these axes.
    pub fn shape<'l>(&self, labels: impl IntoIterator<Item = &'l Label>) -> Vec<D> {
        labels.into_iter().map(|label| self.extents[label]).collect()
    }

    /// The products that evaluate it from left to right.
    pub fn contractions(&self) -> Vec<Contraction> {
        let uses = self.inputs.iter().chain([&self.output]).enumerate();
        let last_use: BTreeMap<Label, usize> =
            uses.flat_map(|(index, labels)| labels.iter().map(move |&label| (label, index))).collect();
        let mut so_far: BTreeSet<Label> = self.inputs.first().into_iter().flatten().copied().collect();
        let step = |(index, labels): (usize, &Vec<Label>)| {
            let is_needed = |label: &Label| last_use[label] > index;
            let lhs: BTreeSet<Label> =
                so_far.iter().copied().filter(|label| last_use[label] >= index).collect();
            let rhs: BTreeSet<Label> =
                labels.iter().copied().filter(|label| is_needed(label) || lhs.contains(label)).collect();
            so_far = lhs.union(&rhs).copied().filter(is_needed).collect();
            Contraction { lhs, rhs, result: so_far.clone() }
        };
        self.inputs.iter().enumerate().skip(1).map(step).collect()
    }
}
