//! Reading what the prover takes.

use std::sync::Arc;

use irglot_prove::Listing;
use irglot_syntax::Source;

use crate::{Document, Language, Options, split};

/// Reads all parts of a file of Alive, LLVM IR or MLIR, for a [`Prover`](crate::prove::Prover). The error is the
/// other language that it is in.
///
/// ```
/// use irglot::prove::{Prover, Settings, Verdict};
/// use irglot::{Options, Source};
///
/// let text = "define i8 @src(i8 %x) {\n %r = udiv i8 %x, 2\n ret i8 %r\n}
///             define i8 @tgt(i8 %x) {\n %r = ashr i8 %x, 1\n ret i8 %r\n}";
/// let listing = irglot::listing(Source::new("fold.ll", text), &Options::new()).unwrap();
/// let rewrites = listing.rewrites().unwrap();
/// assert_eq!(Prover::new(Settings::new()).prove_rewrite(&rewrites[0]).verdict(), Verdict::Incorrect);
/// ```
pub fn listing(source: impl Into<Arc<Source>>, options: &Options) -> Result<Listing, Language> {
    let source = source.into();
    let mut listing = Listing::new(Arc::clone(&source));
    if Listing::is_llvm(source.text()) || source.name().ends_with(".ll") {
        let blocks = split::code_blocks_with(&source, Listing::is_llvm);
        if blocks.is_empty() {
            listing.add_llvm(&source);
        }
        blocks.into_iter().for_each(|block| listing.add_llvm(&Arc::new(block)));
        return Ok(listing);
    }
    // A broken transformation can look like MLIR.
    let is_mlir = || {
        source.name().ends_with(".mlir")
            || source.text().contains("func")
            || !source.content().format().is_text()
    };
    let options = match Language::detect(&source) {
        Some(Language::Mlir) if is_mlir() => options.clone().syntax_only(false),
        // The prover does the typing.
        Some(Language::Alive | Language::Mlir) | None => {
            options.clone().language(Language::Alive).syntax_only(true)
        }
        Some(other) => return Err(other),
    };
    for document in Document::parse_parts(source, &options) {
        document.add_to(&mut listing)?;
    }
    Ok(listing)
}

impl Document {
    /// An Alive or MLIR document for a [`Prover`](crate::prove::Prover). The error is the other language that it is in.
    pub fn listing(&self) -> Result<Listing, Language> {
        let mut listing = Listing::new(Arc::clone(self.source()));
        self.add_to(&mut listing).map(|()| listing)
    }

    fn add_to(&self, listing: &mut Listing) -> Result<(), Language> {
        let mut diagnostics = [self.diagnostics(), self.expected_errors()].concat();
        match self.language().current() {
            Language::Alive => {
                diagnostics.retain(|found| found.stage() == crate::Stage::Syntax);
                listing.add_alive(self.source(), self.transformations(), &diagnostics);
            }
            // The prover relies on the verifier.
            Language::Mlir if self.options.syntax_only => {
                let options = self.options.clone().syntax_only(false);
                return Document::parse(Arc::clone(self.source()), &options).add_to(listing);
            }
            Language::Mlir => listing.add_mlir(self.source(), self.ir(), &diagnostics),
            other => return Err(other),
        }
        Ok(())
    }
}
