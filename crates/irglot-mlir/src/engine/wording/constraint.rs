//! A constraint as a noun phrase: `vector(f32) & rank(1)` is "a 1-D vector of `f32`".

use std::cell::Cell;

use irglot_notation::Expr;

use super::{listed, numbers, numbers_of};
use crate::engine::compiler::Library;

/// Alternatives multiply, so past this many steps the notation says it better.
const MOST_STEPS: usize = 2000;

/// The nouns that a later conjunct may make more precise.
const VAGUE: [&str; 4] = ["", "integer", "shaped type", "typed attribute"];

/// One alternative of a constraint.
#[derive(Clone, Default, PartialEq)]
struct Phrase {
    /// The allowed widths of an integer.
    widths: Vec<Expr>,
    adjectives: Vec<String>,
    /// In backticks if it is MLIR's own spelling, and empty if anything will do.
    noun: String,
    /// The allowed numbers of members.
    count: Vec<Expr>,
    members: Vec<Phrase>,
    clauses: Vec<String>,
}

/// What a value must be to satisfy a constraint, or to be of a kind of parameter.
#[cold]
pub(in crate::engine) fn constraint(library: &Library, constraint: &Expr) -> String {
    let reader = Reader { library, steps: Cell::new(0) };
    let words = reader.words(constraint);
    if reader.steps.get() > MOST_STEPS { format!("`{constraint}`") } else { words }
}

/// The adjective and the noun of a family of types or attributes. Either may be empty.
fn class(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "integer" | "int_attr" | "int" => ("", "integer"),
        "signless_integer" => ("signless", "integer"),
        "signed_integer" => ("signed", "integer"),
        "unsigned_integer" | "uint" => ("unsigned", "integer"),
        "float" | "float_attr" => ("", "float"),
        "function" => ("", "function type"),
        "tuple" => ("", "tuple"),
        "complex" => ("", "complex number"),
        "shaped" => ("", "shaped type"),
        "vector" => ("", "vector"),
        "tensor" => ("", "tensor"),
        "ranked_tensor" => ("ranked", "tensor"),
        "unranked_tensor" => ("unranked", "tensor"),
        "memref" => ("ranked", "memref"),
        "unranked_memref" => ("unranked", "memref"),
        "ranked" => ("ranked", ""),
        "static_shape" => ("statically shaped", ""),
        "no_zero_dimension" => ("non-empty", ""),
        "scalable" => ("scalable", ""),
        "all_scalable" => ("fully scalable", ""),
        "strided" => ("strided", ""),
        "unit_attr" | "flag" => ("", "unit attribute"),
        "bool_attr" | "bool" => ("", "boolean"),
        "string_attr" | "symbol_name" | "string" => ("", "string"),
        "type_attr" | "type" | "self_type" => ("", "type"),
        "attribute" => ("", "attribute"),
        "typed" => ("", "typed attribute"),
        "array_attr" | "list" => ("", "array"),
        "dense_array" => ("", "dense array"),
        "dictionary" => ("", "dictionary attribute"),
        "symbol_ref" => ("", "symbol reference"),
        "flat_symbol_ref" => ("flat", "symbol reference"),
        "affine_map" | "bare_affine_map" => ("", "affine map"),
        "integer_set" => ("", "integer set"),
        "elements" => ("", "constant tensor"),
        "dense_elements" => ("dense", "constant tensor"),
        "location" => ("", "location"),
        _ => return None,
    })
}

struct Reader<'a> {
    library: &'a Library,
    steps: Cell<usize>,
}

impl Reader<'_> {
    fn words(&self, constraint: &Expr) -> String {
        say(&self.narrow(Phrase::default(), constraint), false)
    }

    fn narrow_each(&self, phrases: Vec<Phrase>, constraint: &Expr) -> Vec<Phrase> {
        phrases.into_iter().flat_map(|phrase| self.narrow(phrase, constraint)).collect()
    }

    /// The alternatives for what fits both `phrase` and `constraint`.
    fn narrow(&self, phrase: Phrase, constraint: &Expr) -> Vec<Phrase> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MOST_STEPS {
            return Vec::new();
        }
        irglot_syntax::with_stack(|| match constraint {
            Expr::All(parts) => parts.iter().fold(vec![phrase], |so_far, it| self.narrow_each(so_far, it)),
            Expr::Any(parts) => parts.iter().flat_map(|part| self.narrow(phrase.clone(), part)).collect(),
            Expr::Call(name, arguments) => self.call(phrase, name, arguments),
            _ => vec![phrase.named(constraint.to_string())],
        })
    }

    fn call(&self, mut phrase: Phrase, name: &str, arguments: &[Expr]) -> Vec<Phrase> {
        let word = arguments.first().and_then(Expr::as_word).unwrap_or_default();
        let narrowed = match (name, arguments) {
            ("any" | "unchecked" | "builds", _) => phrase,
            ("qualified" | "type" | "attribute", [inner]) | ("tagged", [_, inner]) => {
                return self.narrow(phrase, inner);
            }
            ("value_semantics", []) => return vec![phrase.clone().named("vector"), phrase.named("tensor")],
            ("element" | "leaves", [inner]) => self.with_members(phrase, inner),
            ("scalar", [inner]) => {
                let container = self.with_members(phrase.clone().named("shaped type"), inner);
                return [self.narrow(phrase, inner), vec![container]].concat();
            }
            ("not", [_]) if word == "scalable" => phrase.described("fixed-length"),
            ("not", [inner]) => phrase.with(format!("other than {}", self.words(inner))),
            ("implements", _) => phrase.with(format!("with the interface `{word}`")),
            ("parameter", [_, inner]) => phrase.with(format!("whose `{word}` is {}", self.words(inner))),
            ("enum" | "quoted_enum", _) => phrase.named("case").with(format!("of `{word}`")),
            ("custom", _) if self.library.hooks.find_predicate(word).is_none() => phrase,
            ("custom", _) => match family_of_predicate(word) {
                Some(family) if phrase.noun.is_empty() => phrase.named(family),
                _ => phrase.with(format!("that the check `{word}` accepts")),
            },
            ("integer", [_, ..]) => Phrase { widths: arguments.to_vec(), ..phrase }.named("integer"),
            ("rank", [Expr::Integer(rank)]) => phrase.described(format!("{rank}-D")),
            ("rank", _) => phrase.with(format!("with {}", numbers_of(arguments, "dimension"))),
            ("dimension", [position, sizes @ ..]) => {
                phrase.with(format!("with the size {} in dimension {position}", numbers(sizes)))
            }
            ("shape", _) => {
                let sizes: Vec<String> = arguments.iter().map(Expr::to_string).collect();
                phrase.with(format!("with the shape [{}]", sizes.join(", ")))
            }
            ("element_count" | "length", _) => Phrase { count: arguments.to_vec(), ..phrase },
            ("value", _) if phrase == Phrase::default() => phrase.named(format!("`{}`", numbers(arguments))),
            ("value", _) => phrase.with(format!("whose value is {}", numbers(arguments))),
            ("power_of_two", _) => phrase.described("power-of-two"),
            _ => match (class(name), self.library.definition.constraint(name)) {
                (None, Ok(Some(body))) => return self.narrow(phrase, &body),
                (None, _) => phrase.named(format!("`{name}`")),
                (Some((adjective, noun)), _) => {
                    phrase = phrase.described(adjective).named(noun);
                    return self.with_argument(phrase, name, arguments.first());
                }
            },
        };
        vec![narrowed]
    }

    /// What the argument of the class `name` adds.
    fn with_argument(&self, phrase: Phrase, name: &str, argument: Option<&Expr>) -> Vec<Phrase> {
        let Some(inner) = argument.filter(|_| !matches!(name, "int" | "uint")) else { return vec![phrase] };
        match (name, inner.as_call()) {
            ("typed", Some(("element", _))) | ("int_attr", Some(("integer" | "signless_integer", _))) => {
                self.narrow(phrase, inner)
            }
            ("int_attr" | "float_attr" | "typed", _) => {
                let ty = self.words(inner);
                let link = if ty.starts_with('`') { "of type" } else { "whose type is" };
                vec![phrase.with(format!("{link} {ty}"))]
            }
            ("type_attr", _) => self.narrow(Phrase { noun: String::new(), ..phrase }, inner),
            _ => vec![self.with_members(phrase, inner)],
        }
    }

    fn with_members(&self, mut phrase: Phrase, constraint: &Expr) -> Phrase {
        if phrase.members.is_empty() {
            phrase.members.push(Phrase::default());
        }
        phrase.members = self.narrow_each(phrase.members, constraint);
        phrase.members.retain(|member| *member != Phrase::default());
        phrase
    }
}

/// "compatible vector type" for `isCompatibleVectorType`, and "pointer-like type" for `isPointerLike`.
fn family_of_predicate(name: &str) -> Option<String> {
    let name = name.strip_prefix("isAny").or_else(|| name.strip_prefix("is"))?;
    let stem = name.strip_suffix("Type").or(name.ends_with("Like").then_some(name))?;
    let letters: Vec<char> = stem.chars().collect();
    let mut words = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let starts_word = letter.is_uppercase() && letters.get(index + 1).is_some_and(|it| it.is_lowercase());
        let starts_acronym = letter.is_uppercase() && index > 0 && letters[index - 1].is_lowercase();
        if starts_word || starts_acronym {
            words.push(' ');
        }
        words.push(if starts_word { letter.to_ascii_lowercase() } else { letter });
    }
    Some(format!("{} type", words.trim().replace(" like", "-like").replace("non ", "non-")))
}

impl Phrase {
    fn named(mut self, noun: impl Into<String>) -> Self {
        let noun = noun.into();
        if noun.starts_with('`') || (VAGUE.contains(&self.noun.as_str()) && !noun.is_empty()) {
            self.noun = noun;
        }
        self
    }

    fn described(mut self, adjective: impl Into<String>) -> Self {
        let adjective = adjective.into();
        if !adjective.is_empty() && !self.adjectives.contains(&adjective) {
            self.adjectives.push(adjective);
        }
        self
    }

    fn with(mut self, clause: String) -> Self {
        if !self.clauses.contains(&clause) {
            self.clauses.push(clause);
        }
        self
    }

    /// Whether one sentence serves both, as in "a vector or tensor of `f32`" and "an 8 or 16-bit integer".
    fn shares_words_with(&self, other: &Self) -> bool {
        (!self.members.is_empty() || !(self.widths.is_empty() || other.widths.is_empty()))
            && (&self.adjectives, &self.count, &self.members, &self.clauses)
                == (&other.adjectives, &other.count, &other.members, &other.clauses)
    }

    /// The phrase with the nouns and widths of its `group`. Members that are the `earlier` alternatives are "those".
    fn say(&self, group: &[Self], earlier: &[Self], is_plural: bool) -> String {
        let has_shape = self.clauses.iter().any(|it| it.starts_with("with the shape"));
        let has_rank = has_shape || self.adjectives.iter().any(|it| it.ends_with("-D"));
        let mut words = self.adjectives.clone();
        words.retain(|it| !((has_rank && it == "ranked") || (has_shape && it.ends_with("-D"))));
        let widths: Vec<Expr> = group.iter().flat_map(|phrase| phrase.widths.clone()).collect();
        if !widths.is_empty() && self.noun == "integer" {
            words.insert(0, format!("{}-bit", numbers(&widths)));
        }
        let mut nouns: Vec<&str> = group.iter().map(|phrase| phrase.noun.as_str()).collect();
        nouns.dedup();
        let is_bare_spelling = words.is_empty() && self.noun.starts_with('`');
        let nouns = nouns.iter().map(|&noun| match (noun, is_plural && !noun.starts_with('`')) {
            ("", is_plural) => format!("value{}", if is_plural { "s" } else { "" }),
            (_, true) => format!("{noun}s"),
            (_, false) => noun.to_owned(),
        });
        words.push(listed(&nouns.collect::<Vec<_>>(), "or"));
        if !is_plural && !is_bare_spelling {
            words.insert(0, article(&words[0]).to_owned());
        }
        let are_those = self.members == earlier && !earlier.is_empty();
        match (self.count.is_empty(), self.members.is_empty()) {
            (true, true) => {}
            (true, false) if are_those => words.push("of those".to_owned()),
            (true, false) => words.push(format!("of {}", say(&self.members, true))),
            (false, true) => words.push(format!("of {}", numbers_of(&self.count, "element"))),
            (false, false) if are_those => words.push(format!("of {} of those", numbers(&self.count))),
            (false, false) => {
                let count = numbers_of(&self.count, "element");
                words.push(format!("of {count}, each {}", say(&self.members, false)));
            }
        }
        let mut clauses = self.clauses.clone();
        clauses.retain(|clause| !(has_rank && clause == "with at least 1 dimension"));
        words.extend(clauses);
        words.join(" ")
    }
}

fn article(word: &str) -> &'static str {
    let word = word.trim_start_matches(['`', '!', '#']);
    let sounds_like_vowel = word.starts_with(['a', 'e', 'i', 'o', '8', 'L', 'S'])
        || (word.starts_with("un") && !word.starts_with("unit"));
    if sounds_like_vowel { "an" } else { "a" }
}

fn say(alternatives: &[Phrase], is_plural: bool) -> String {
    let (mut said, mut start) = (Vec::new(), 0);
    for group in alternatives.chunk_by(Phrase::shares_words_with) {
        let words = group[0].say(group, &alternatives[..start], is_plural);
        if !said.contains(&words) {
            said.push(words);
        }
        start += group.len();
    }
    listed(&said, "or")
}
