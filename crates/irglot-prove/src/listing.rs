//! Files as the prover reads them, and the rewrites in one or between two.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_alive::Transformation;
use irglot_ir::Module;
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span};

use crate::codes;
use crate::program::{Program, Side};
use crate::read::{self, Defined, Language, llvm, mlir, transcript};

/// A diagnostic with the text that it points into, which may be one part of a file.
pub type Located = (Arc<Source>, Diagnostic);

/// A file of Alive transformations, or of functions in LLVM IR or MLIR.
pub struct Listing {
    file: Arc<Source>,
    diagnostics: Vec<Located>,
    transformations: Vec<(Arc<Source>, Transformation)>,
    functions: Vec<Function>,
    /// The functions that have `=>` in front of them, and are the target of the one before.
    after_arrows: Vec<usize>,
    /// That of the functions. A file without one is Alive.
    language: Option<Language>,
    parts: usize,
}

struct Function {
    part: usize,
    source: Arc<Source>,
    defined: Defined,
}

/// The claim that a target may replace a source, for a [`Prover`](crate::Prover) to decide.
pub struct Rewrite {
    name: Option<Box<str>>,
    line: usize,
    /// Its heading, or that of its target.
    pub(crate) span: Span,
    pub(crate) source_file: Arc<Source>,
    pub(crate) target_file: Arc<Source>,
    pub(crate) subject: Subject,
}

pub(crate) enum Subject {
    Alive(Box<Transformation>),
    Functions(Box<Program>),
    /// Why there is no program, and in the file of which side.
    Refused(Side, Diagnostic),
}

impl Rewrite {
    fn within(file: &Arc<Source>, name: Option<&str>, span: Span, subject: Subject) -> Self {
        let (source_file, target_file) = (Arc::clone(file), Arc::clone(file));
        let (name, line) = (name.map(Box::from), file.line_number(span.start()));
        Self { name, line, span, source_file, target_file, subject }
    }

    /// The name of the transformation, or of the source function.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The text that holds its target.
    pub fn file(&self) -> &Arc<Source> {
        &self.target_file
    }

    /// The line of that file where it starts.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl Function {
    fn name(&self) -> &str {
        &self.defined.name
    }

    fn line(&self) -> usize {
        self.source.line_number(self.defined.span.start())
    }

    fn rewritten_as(&self, target: &Function, line: usize, language: Language) -> Rewrite {
        let subject = match read::paired(&self.defined, &target.defined, language) {
            Ok(program) => Subject::Functions(Box::new(program)),
            Err((side, error)) => Subject::Refused(side, error),
        };
        let rewrite = Rewrite::within(&target.source, Some(self.name()), target.defined.span, subject);
        Rewrite { line, source_file: Arc::clone(&self.source), ..rewrite }
    }

    fn unpaired(&self, why: String) -> Rewrite {
        let subject = Subject::Refused(Side::Target, codes::unsupported(self.defined.span, why));
        Rewrite::within(&self.source, Some(self.name()), self.defined.span, subject)
    }
}

/// The name of the other function of a pair: `src` and `tgt` start the names, or else end them as a word.
fn partner(path: &str, [own, other]: [&str; 2]) -> Option<String> {
    let (modules, name) = path.split_at(path.rfind("::").map_or(0, |at| at + 2));
    if let Some(suffix) = name.strip_prefix(own) {
        return Some(format!("{modules}{other}{suffix}"));
    }
    path.strip_suffix(own)
        .filter(|prefix| prefix.ends_with(['_', '.']))
        .map(|prefix| format!("{prefix}{other}"))
}

/// Tells apart the functions that share a name and a `group`, by their order.
fn numbered(functions: &[Function], group: impl Fn(&Function) -> usize) -> Vec<(&str, usize, usize)> {
    let mut counts: HashMap<(&str, usize), usize> = HashMap::default();
    let mut key =
        |name, group| (name, group, *counts.entry((name, group)).and_modify(|it| *it += 1).or_default());
    functions.iter().map(|function| key(function.name(), group(function))).collect()
}

/// The facade fills a listing with the parts of a file.
#[doc(hidden)]
impl Listing {
    pub fn new(file: Arc<Source>) -> Self {
        let (diagnostics, transformations, functions, after_arrows) = Default::default();
        Self { file, diagnostics, transformations, functions, after_arrows, language: None, parts: 0 }
    }

    /// Whether a text has a function in LLVM IR.
    pub fn is_llvm(text: &str) -> bool {
        llvm::is_llvm(text)
    }

    fn report(&mut self, source: &Arc<Source>, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.diagnostics.extend(diagnostics.into_iter().map(|found| (Arc::clone(source), found)));
    }

    fn add_functions(&mut self, source: &Arc<Source>, functions: Vec<Defined>, language: Language) {
        let function = |defined| Function { part: self.parts, source: Arc::clone(source), defined };
        self.functions.extend(functions.into_iter().map(function));
        (self.language, self.parts) = (Some(language), self.parts + 1);
    }

    /// Takes what was read as Alive, unless it is what Alive2 prints with its verdicts, which is read anew.
    pub fn add_alive(&mut self, source: &Arc<Source>, read: &[Transformation], diagnostics: &[Diagnostic]) {
        let (text, sections) = (source.text(), transcript::sections(source.text()));
        let (mut read, mut diagnostics) = (read.to_vec(), diagnostics.to_vec());
        if sections.first() != Some(&(0..text.len())) {
            let mut found = Diagnostics::new();
            read =
                sections.into_iter().flat_map(|it| irglot_alive::parse_part(text, it, &mut found)).collect();
            diagnostics = found.into_sorted();
        }
        self.transformations.extend(read.into_iter().map(|it| (Arc::clone(source), it)));
        self.report(source, diagnostics);
    }

    /// Reads LLVM IR, or what alive-tv prints.
    pub fn add_llvm(&mut self, source: &Arc<Source>) {
        let mut diagnostics = Diagnostics::new();
        let llvm::Functions { defined, after_arrows } = llvm::read(source.text(), &mut diagnostics);
        self.after_arrows.extend(after_arrows.iter().map(|at| self.functions.len() + at));
        self.add_functions(source, defined, Language::Llvm);
        self.report(source, diagnostics.into_sorted());
    }

    /// Takes the functions of a module that has been verified. Once there is an error, there are none.
    pub fn add_mlir(&mut self, source: &Arc<Source>, module: &Module, diagnostics: &[Diagnostic]) {
        self.report(source, diagnostics.iter().cloned());
        let is_valid = !self.has_errors();
        self.functions.retain(|_| is_valid);
        self.add_functions(source, if is_valid { mlir::read(module) } else { Vec::new() }, Language::Mlir);
    }
}

impl Listing {
    /// What is wrong with the text. Wrong types are the verdict on a rewrite instead.
    pub fn diagnostics(&self) -> &[Located] {
        &self.diagnostics
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|(_, found)| found.is_error())
    }

    /// The transformations; or the functions on both sides of each `=>`; or each `@src…` with its `@tgt…`.
    ///
    /// It is an error if a valid file of functions has no such pair.
    pub fn rewrites(&self) -> Result<Vec<Rewrite>, Located> {
        let Some(language) = self.language else {
            let rewrite = |(source, it): &(Arc<Source>, Transformation)| {
                Rewrite::within(source, it.name(), it.span(), Subject::Alive(Box::new(it.clone())))
            };
            return Ok(self.transformations.iter().map(rewrite).collect());
        };
        if self.after_arrows.is_empty() {
            return self.named_pairs(language);
        }
        let rewrite = |&at: &usize| {
            let source = &self.functions[at - 1];
            source.rewritten_as(&self.functions[at], source.line(), language)
        };
        Ok(self.after_arrows.iter().map(rewrite).collect())
    }

    /// The two of a pair stand in one part of the file, unless their names occur only once.
    fn named_pairs(&self, language: Language) -> Result<Vec<Rewrite>, Located> {
        let keys = numbered(&self.functions, |function| function.part);
        let by_key: HashMap<_, &Function> = keys.iter().copied().zip(&self.functions).collect();
        let mut unique: HashMap<&str, Option<&Function>> = HashMap::default();
        for function in &self.functions {
            unique.entry(function.name()).and_modify(|it| *it = None).or_insert(Some(function));
        }
        let (mut rewrites, mut has_pair) = (Vec::new(), false);
        for (function, &(name, part, order)) in self.functions.iter().zip(&keys) {
            let as_source = partner(name, ["src", "tgt"]);
            let Some(other) = as_source.clone().or_else(|| partner(name, ["tgt", "src"])) else { continue };
            let elsewhere = || unique[name].and(*unique.get(&*other)?);
            match by_key.get(&(&other, part, order)).copied().or_else(elsewhere) {
                None => {
                    rewrites.push(function.unpaired(format!("there is no `@{other}` to compare it with")))
                }
                Some(target) if as_source.is_some() => {
                    rewrites.push(function.rewritten_as(target, function.line(), language));
                    has_pair = true;
                }
                Some(_) => {}
            }
        }
        if has_pair || self.has_errors() {
            return Ok(rewrites);
        }
        let help = "name the functions so, or give the files from before and after a pass";
        let (source, span) =
            self.functions.first().map_or((&self.file, Span::at(0)), |it| (&it.source, it.defined.span));
        let error =
            Diagnostic::verify(codes::NO_PAIR, span, "there is no `@src` with a `@tgt`").with_help(help);
        Err((Arc::clone(source), error))
    }

    /// Whether the two are files of functions in one language, and neither has pairs of its own.
    pub fn is_comparable_with(&self, after: &Listing) -> bool {
        let has_pairs = |listing: &Listing| listing.rewrites().is_ok_and(|rewrites| !rewrites.is_empty());
        self.language.is_some() && self.language == after.language && !has_pairs(self) && !has_pairs(after)
    }

    /// Each function with its namesake in `after`. One that the other file lacks stays undecided.
    ///
    /// It is an error if valid files have no functions, or have them in two languages.
    pub fn rewrites_into(&self, after: &Listing) -> Result<Vec<Rewrite>, Located> {
        if [self, after].iter().any(|listing| listing.functions.is_empty() && listing.has_errors()) {
            return Ok(Vec::new());
        }
        let has_functions = !self.functions.is_empty() || !after.functions.is_empty();
        let Some(language) =
            self.language.filter(|&language| has_functions && after.language == Some(language))
        else {
            let error = Diagnostic::verify(codes::NO_PAIR, Span::at(0), "there are no functions to compare");
            return Err((Arc::clone(&self.file), error));
        };
        let [old_keys, new_keys] = [self, after].map(|listing| numbered(&listing.functions, |_| 0));
        let targets: HashMap<_, &Function> = new_keys.iter().copied().zip(&after.functions).collect();
        let missing = |listing: &Listing| format!("{} has no function of this name", listing.file.name());
        let rewrite = |(source, key): (&Function, _)| match targets.get(key) {
            Some(target) => source.rewritten_as(target, target.line(), language),
            None => source.unpaired(missing(after)),
        };
        let mut rewrites: Vec<Rewrite> = self.functions.iter().zip(&old_keys).map(rewrite).collect();
        let old_keys: HashSet<_> = old_keys.into_iter().collect();
        let added = after.functions.iter().zip(&new_keys).filter(|(_, key)| !old_keys.contains(key));
        rewrites.extend(added.map(|(function, _)| function.unpaired(missing(self))));
        Ok(rewrites)
    }
}
