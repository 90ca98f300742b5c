//! Turns a document into a program that XLA can run.

use std::fmt;

use irglot_mlir::{Config, Program};
use irglot_syntax::{Diagnostic, Diagnostics, Span};

use crate::Document;

/// Why [`Document::probe`] gave no program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProbeError(String);

impl fmt::Display for ProbeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ProbeError {}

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
        let relay = self
            .relay_view()
            .ok_or_else(|| format!("only Relay converts, and this is {}", self.language().name()))?;
        if self.has_errors() {
            return Err("a program with errors cannot be converted".to_owned());
        }
        let config = Config::new(irglot_dialects::registry()).strict(true);
        irglot_convert::to_stablehlo(relay, &config, diagnostics).as_ref().map(with_locations).transpose()
    }

    /// The same StableHLO or HLO program with one more result, last: a 32-bit integer, which is the line in this
    /// document of the op that first made a NaN, or 0. With `infinities`, those count too.
    ///
    /// # Errors
    /// If the document has errors, or is not a program of those languages.
    pub fn probe(&self, infinities: bool) -> Result<String, ProbeError> {
        self.probed_text(infinities).map_err(ProbeError)
    }

    fn probed_text(&self, infinities: bool) -> Result<String, String> {
        if self.has_errors() || self.options.syntax_only {
            return Err("only a program that has been verified, and has no errors, can be probed".to_owned());
        } else if let Some(module) = self.hlo() {
            let mut text = Vec::new();
            module.print_probed(infinities, &mut text).map_err(|error| error.to_string())?;
            return String::from_utf8(text).map_err(|error| error.to_string());
        }
        let language = self.language().name();
        let program = self
            .mlir_program()
            .ok_or_else(|| format!("only StableHLO and HLO can be probed, and this is {language}"))?;
        let (probed, mut faults) = (irglot_convert::probe(program, infinities)?, Diagnostics::new());
        probed.verify(&mut faults);
        match faults.iter().find(|fault| fault.is_error()) {
            Some(fault) => Err(format!(
                "line {} cannot be probed: {}",
                self.source().line_number(fault.span().start()),
                fault.message()
            )),
            None => with_locations(&probed),
        }
    }
}

fn with_locations(program: &Program) -> Result<String, String> {
    let (mut text, options) = (Vec::new(), irglot_mlir::PrintOptions::default().debuginfo(true));
    program.print(&options, &mut text).map_err(|error| error.to_string())?;
    String::from_utf8(text).map_err(|error| error.to_string())
}
