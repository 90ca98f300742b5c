//! The files of `--xla_dump_to`, whose names say when they were written.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use irglot_syntax::{Source, decompressed, limits};
use irglot_tools::{Dump, Moment};

/// The facts in a name such as `module_0001.jit_f.0007.pipeline.after_algsimp.before_dce.txt`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub module: String,
    order: u64,
    pub pass: String,
}

impl Name {
    pub fn parse(file: &str) -> Option<Self> {
        let stem = file.strip_suffix(".gz").or(file.strip_suffix(".zst")).unwrap_or(file);
        let parts: Vec<&str> = stem.strip_suffix(".txt").unwrap_or(stem).split('.').collect();
        let (&last, before) = parts.split_last()?;
        let named = |module: &[&str], order, pass: &str| Self {
            module: module.join("."),
            order,
            pass: pass.to_owned(),
        };
        if last == "before_optimizations" {
            return Some(named(before, 0, last));
        } else if last.ends_with("after_optimizations") {
            // A target such as `sm_8.0_gpu` has a dot of its own.
            let module =
                before.iter().position(|part| part.starts_with("sm_")).map_or(before, |at| &before[..at]);
            return Some(named(module, u64::MAX, "after_optimizations"));
        }
        let at = parts
            .iter()
            .rposition(|part| part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_digit()))?;
        let pipeline = parts.get(at + 1)?;
        let pass = match parts[at + 2..].iter().find_map(|part| part.strip_prefix("after_"))? {
            "pipeline-start" => &format!("start of {pipeline}"),
            pass => pass,
        };
        Some(named(&parts[..at], parts[at].parse::<u64>().ok()?.saturating_add(1), pass))
    }
}

pub(super) fn dumps(folder: &Path) -> io::Result<impl Iterator<Item = io::Result<Dump>> + use<>> {
    let mut files: Vec<(Name, PathBuf)> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().and_then(|name| Name::parse(name.to_str()?)).filter(|_| path.is_file());
        files.extend(name.map(|name| (name, path)));
    }
    files.sort();
    Ok(files.into_iter().filter_map(|(name, path)| read(name, &path).transpose()))
}

/// Reports on buffers and the like have such names too.
fn read(name: Name, path: &Path) -> io::Result<Option<Dump>> {
    let mut text = Vec::new();
    decompressed(File::open(path)?)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut text)?;
    let head = Source::from_bytes("", text.iter().copied().take(256).collect());
    let is_module = head.is_ok_and(|head| head.text().trim_start().starts_with("HloModule"));
    let (file, scope) = (path.display().to_string(), Some(name.module));
    Ok(is_module.then_some(Dump { pass: name.pass, moment: Moment::After, scope, file, line: 1, text }))
}
