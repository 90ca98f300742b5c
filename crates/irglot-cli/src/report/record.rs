//! A diagnostic for programs to read: as JSON, for GitHub Actions, and in SARIF.

use irglot::{Diagnostic, Source};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A diagnostic with its places in the user's file.
#[derive(Serialize)]
pub struct Record {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    severity: &'static str,
    stage: &'static str,
    code: &'static str,
    message: String,
    help: Option<String>,
    notes: Vec<Note>,
}

#[derive(Serialize)]
struct Note {
    line: usize,
    column: usize,
    message: String,
}

impl Record {
    pub fn new(source: &Source, diagnostic: &Diagnostic) -> Self {
        let (start, end) =
            (source.position(diagnostic.span().start()), source.position(diagnostic.span().end()));
        let notes = diagnostic.notes().iter().map(|note| {
            let at = source.position(note.span.start());
            Note { line: at.line, column: at.column, message: note.message.clone() }
        });
        Self {
            file: source.name().to_owned(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            severity: diagnostic.severity().as_str(),
            stage: diagnostic.stage().as_str(),
            code: diagnostic.code().as_str(),
            message: diagnostic.message().to_owned(),
            help: diagnostic.help().map(str::to_owned),
            notes: notes.collect(),
        }
    }

    /// The path as a repository has it.
    fn path(&self) -> String {
        self.file.replace(std::path::MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned()
    }

    fn message_with_help(&self) -> String {
        self.help.iter().fold(self.message.clone(), |message, help| format!("{message}\nhelp: {help}"))
    }

    /// A workflow command, which annotates the line in a pull request.
    pub fn for_github(&self) -> String {
        let text = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let file = text(&self.path()).replace(':', "%3A").replace(',', "%2C");
        let Self { line, column, end_line, end_column, severity, code, .. } = self;
        // GitHub refuses columns on an annotation of several lines.
        let columns =
            if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
        let message = text(&self.message_with_help());
        format!("::{severity} file={file},line={line},endLine={end_line}{columns},title={code}::{message}\n")
    }

    fn sarif_result(&self) -> Value {
        let path = utf8_percent_encode(&self.path(), ESCAPED_IN_PATHS).to_string();
        let uri = if path.starts_with('/') { format!("file://{path}") } else { path };
        let place = |region: Value| json!({"artifactLocation": {"uri": uri}, "region": region});
        let related = self.notes.iter().map(|note| {
            let region = json!({"startLine": note.line, "startColumn": note.column});
            json!({"physicalLocation": place(region), "message": {"text": note.message}})
        });
        let region = json!({
            "startLine": self.line,
            "startColumn": self.column,
            "endLine": self.end_line,
            "endColumn": self.end_column,
        });
        json!({
            "ruleId": self.code,
            "level": self.severity,
            "message": {"text": self.message_with_help()},
            "locations": [{"physicalLocation": place(region)}],
            "relatedLocations": related.collect::<Value>(),
        })
    }
}

/// A SARIF 2.1.0 log of one run.
pub fn sarif(records: &[Record]) -> Value {
    let codes: std::collections::BTreeSet<&str> = records.iter().map(|record| record.code).collect();
    let rules: Value = codes.into_iter().map(|code| json!({"id": code})).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "irglot", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": records.iter().map(Record::sarif_result).collect::<Value>(),
        }],
    })
}
