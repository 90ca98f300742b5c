//! The file around the data.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

macro_rules! modules {
    ($($name:literal)*) => { [$((concat!("#", $name), include_str!(concat!("page/", $name, ".js")))),*] };
}

/// The scripts, by the names under which they import each other.
const MODULES: [(&str, &str); 16] = modules!("charts" "choice" "comparison" "dom" "graph" "lists" "main" "memory" "pane" "passes" "place" "program" "search" "selection" "units" "words");

const TEMPLATE: &str = include_str!("page/page.html");

pub(super) struct Html<'o> {
    out: &'o mut dyn Write,
}

fn base64(bytes: &[u8]) -> String {
    base64_simd::STANDARD.encode_to_string(bytes)
}

impl<'o> Html<'o> {
    pub fn begin(out: &'o mut dyn Write) -> io::Result<Self> {
        let (head, _) = TEMPLATE.split_once("<!-- data -->").unwrap_or_default();
        out.write_all(head.replace("/* style */", include_str!("page/page.css")).as_bytes())?;
        Ok(Self { out })
    }

    /// With `<` escaped, no text in the JSON can end the element or open a comment.
    fn json(&mut self, attributes: &str, data: &impl Serialize) -> io::Result<()> {
        let json = serde_json::to_string(data)?.replace('<', "\\u003c");
        writeln!(self.out, "<script {attributes}>{json}</script>")
    }

    pub fn program(&mut self, number: usize, program: &impl Serialize) -> io::Result<()> {
        self.json(&format!(r#"type="application/json" id="program-{number}""#), program)
    }

    /// A program that is seldom looked at.
    pub fn compressed_program(&mut self, number: usize, program: &impl Serialize) -> io::Result<()> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&serde_json::to_vec(program)?)?;
        let data = base64(&encoder.finish()?);
        writeln!(self.out, r#"<script type="application/gzip" id="program-{number}">{data}</script>"#)
    }

    pub fn finish(mut self, page: &impl Serialize) -> io::Result<()> {
        self.json(r#"type="application/json" id="page""#, page)?;
        let address = |code: &str| format!("data:text/javascript;base64,{}", base64(code.as_bytes()));
        let imports: serde_json::Map<_, _> =
            MODULES.iter().map(|&(name, code)| (name.to_owned(), address(code).into())).collect();
        self.json(r#"type="importmap""#, &serde_json::json!({ "imports": imports }))?;
        let (_, tail) = TEMPLATE.split_once("<!-- data -->").unwrap_or_default();
        self.out.write_all(tail.as_bytes())
    }
}
