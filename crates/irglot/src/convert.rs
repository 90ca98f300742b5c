//! Turns a document into another language.

use irglot_mlir::Config;
use irglot_syntax::{Diagnostic, Diagnostics, Span};

use crate::Document;

/// What [`Document::to_stablehlo`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The new program, unless there are errors.
    pub text: Option<String>,
    /// An error for each place that cannot be converted, or warnings about the result. They point into the document.
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// A Relay program as StableHLO. Its `@main` has the same parameters and results, with tuples flattened, and then
    /// a parameter for each elided constant. Its locations point into this document.
    ///
    /// ```
    /// use irglot::{Document, Options, Source};
    ///
    /// let source = Source::new("a.relay", "def @main(%x: Tensor[(2), float32]) { sigmoid(%x) }");
    /// let conversion = Document::parse(source, &Options::new()).to_stablehlo();
    /// assert!(conversion.text.unwrap().contains("stablehlo.logistic"));
    /// ```
    pub fn to_stablehlo(&self) -> Conversion {
        let mut diagnostics = Diagnostics::new();
        let text = self.stablehlo_text(&mut diagnostics).unwrap_or_else(|reason| {
            diagnostics.push(Diagnostic::verify(irglot_convert::codes::UNSUPPORTED, Span::at(0), reason));
            None
        });
        Conversion { text, diagnostics: diagnostics.into_sorted() }
    }

    fn stablehlo_text(&self, diagnostics: &mut Diagnostics) -> Result<Option<String>, String> {
        let relay = self.relay_view().ok_or_else(|| format!("only Relay converts, and this is {}", self.language().name()))?;
        if self.has_errors() {
            return Err("a program with errors cannot be converted".to_owned());
        }
        let config = Config::new(irglot_dialects::registry()).strict(true);
        let Some(program) = irglot_convert::to_stablehlo(relay, &config, diagnostics) else { return Ok(None) };
        let mut text = Vec::new();
        let options = irglot_mlir::PrintOptions::default().debuginfo(true);
        program.print(&options, &mut text).map_err(|error| error.to_string())?;
        String::from_utf8(text).map(Some).map_err(|error| error.to_string())
    }
}
