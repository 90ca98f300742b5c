//! Pallas kernels, which stand as MLIR's bytecode in the configuration of a custom call.

use std::collections::HashMap;
use std::sync::Arc;

use irglot_ir::Op;
use irglot_syntax::{Source, Span};
use irglot_tools::{Change, ChangeKind, NotCompared};

use crate::tools::Held;
use crate::{Document, Language, Options, PrintOptions};

/// How bytecode starts in base64, as a TPU's kernels are stored, and in an MLIR string, as a GPU's are.
const IN_BASE64: &str = "TUzvU";
const IN_STRING: &str = r"ML\EFR";

/// The IR of HLO is built when its kernels are sought. From this size on, two threads do that for two programs.
const PARALLEL_BYTES: usize = 1 << 20;

/// The program inside a custom call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernel {
    /// The line on which the call starts.
    pub line: usize,
    /// The kernel. It is not verified, as it is of whatever release its JAX had. Calls of one kernel share it.
    pub document: Arc<Document>,
    /// Where it is in the text of the call.
    span: Span,
}

/// The text of the bytecode in an op.
fn encoded(op: Op<'_>) -> Option<Span> {
    let text = op.text();
    let (start, size) = match text.find(IN_BASE64) {
        Some(start) => {
            let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
            (start, text[start..].bytes().take_while(is_digit).count())
        }
        None => {
            let start = text.find(IN_STRING)?;
            (start, text[start..].find(['"', '\n'])?)
        }
    };
    Some(Span::new(op.span().start() + start, op.span().start() + start + size))
}

/// A text that was cut or damaged gives bytecode that is cut short.
fn decoded(text: &str) -> Vec<u8> {
    let bytes = match text.starts_with(IN_BASE64) {
        true => base64_simd::forgiving_decode_to_vec(text.as_bytes()).ok(),
        false => {
            let (context, config) = (irglot_ir::Context::new(), irglot_mlir::Config::new(Default::default()));
            let string = irglot_mlir::parse_attribute(&format!("\"{text}\""), &context, &config).ok();
            string.and_then(|(string, _)| Some(string.as_bytes()?.to_vec()))
        }
    };
    bytes.unwrap_or_else(|| b"ML\xEFR".to_vec())
}

fn has_blobs(document: &Document) -> bool {
    document.diagnostics().iter().any(|found| found.code() == irglot_mlir::codes::OPAQUE_BLOB)
}

impl Document {
    /// The Pallas kernels in its custom calls, in order.
    pub fn kernels(&self) -> Vec<Kernel> {
        let source = self.source();
        let options = Options { dialects: self.options.dialects.clone(), ..Options::new() };
        let options = options.syntax_only(true).shortcuts(!self.options.without_shortcuts);
        let mut known: HashMap<&str, Arc<Document>> = HashMap::new();
        let kernel = |op: Op<'_>| {
            let (span, line) = (encoded(op)?, source.line_number(op.span().start()));
            let text = source.slice(span);
            if !known.contains_key(text) {
                let file =
                    Source::from_bytes(format!("the kernel at {}:{line}", source.name()), decoded(text))
                        .ok()?;
                known.insert(text, Arc::new(Self::parse(file, &options)));
            }
            Some(Kernel { line, document: Arc::clone(&known[text]), span })
        };
        // By name.
        let mut are_calls = Vec::new();
        let is_call = |op: &Op<'_>| {
            let name = op.name_id().index();
            are_calls.resize(are_calls.len().max(name + 1), None);
            *are_calls[name]
                .get_or_insert_with(|| op.name().ends_with("custom_call") || op.name() == "custom-call")
        };
        self.ir().walk().filter(is_call).filter_map(kernel).collect()
    }

    /// The same document with a number in place of each kernel that can be read. Kernels that print alike have one.
    fn with_numbered_kernels(&self, kernels: &[Kernel], numbers: &mut HashMap<String, usize>) -> Self {
        let mut of_document = HashMap::new();
        let mut number = |kernel: &Kernel| {
            *of_document.entry(Arc::as_ptr(&kernel.document)).or_insert_with(|| {
                let (text, next) = (kernel.document.to_text(&PrintOptions::new()).ok()?, numbers.len() + 1);
                // What an opaque blob refers to is not in the print.
                let text =
                    if has_blobs(&kernel.document) { self.source().slice(kernel.span).into() } else { text };
                Some(*numbers.entry(text).or_insert(next))
            })
        };
        let edits =
            kernels.iter().filter_map(|kernel| Some((kernel.span, format!("<kernel {}>", number(kernel)?))));
        self.reread(Arc::new(self.source().replacing(edits)))
    }

    /// Compares two programs, and then the kernels of each call that changed. Their bytes also differ by mere
    /// locations, so those are not compared.
    pub(crate) fn diff_with_kernels(&self, new: &Self, report: &mut dyn FnMut(&Change)) -> Vec<NotCompared> {
        let kernels = |it: &Self| match it.language().current() {
            Language::Mlir | Language::Hlo => it.kernels(),
            _ => Vec::new(),
        };
        let (old_kernels, new_kernels) = match self.source().size() {
            ..PARALLEL_BYTES => (kernels(self), kernels(new)),
            _ => rayon::join(|| kernels(self), || kernels(new)),
        };
        if old_kernels.is_empty() || new_kernels.is_empty() {
            return compare(self, new, report);
        }
        let mut numbers = HashMap::new();
        let old = self.with_numbered_kernels(&old_kernels, &mut numbers);
        let new = new.with_numbered_kernels(&new_kernels, &mut numbers);
        let [old_kernels, new_kernels] = [&old_kernels, &new_kernels].map(|kernels| {
            let readable = kernels.iter().filter(|kernel| !kernel.document.has_errors());
            readable.map(|kernel| (kernel.line, &kernel.document)).collect::<HashMap<_, _>>()
        });
        let kernels_of = |call: &Change| {
            let (old_line, line) = (call.before.as_ref()?.line, call.after.as_ref()?.line);
            let is_changed_call = call.kind == ChangeKind::Changed && call.op.contains("custom");
            is_changed_call.then_some((old_kernels.get(&old_line)?, new_kernels.get(&line)?, line))
        };
        let mut gaps_in_kernels = Vec::new();
        let mut gaps = compare(&old, &new, &mut |change| {
            let Some((old, new, line)) = kernels_of(change) else { return report(change) };
            let mut change = change.clone();
            if has_blobs(old) || has_blobs(new) {
                change.details.push("its kernel has opaque blobs, whose meaning was not compared".into());
            }
            report(&change);
            gaps_in_kernels.extend(compare(old, new, &mut |inner| {
                let mut inner = inner.clone();
                inner.details.push(format!("in the kernel of the call on line {line}"));
                report(&inner);
            }));
        });
        gaps.extend(gaps_in_kernels);
        gaps
    }
}

fn compare(old: &Document, new: &Document, report: &mut dyn FnMut(&Change)) -> Vec<NotCompared> {
    irglot_tools::for_each_change(&Held::Borrowed(old), &Held::Borrowed(new), report)
}
