//! `cargo xtask dialects`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use irglot_ods::Records;

use crate::{Result, root};

const SOURCES: &str = include_str!("dialect_sources.txt");

/// Imports the built-in dialects from ODS again
#[derive(clap::Args)]
pub struct Options {
    /// The dialects to import [default: all whose ODS files are found]
    dialects: Vec<String>,
    /// The include folder of an LLVM installation with MLIR
    #[arg(long, value_name = "DIR", default_value = "/usr/lib/llvm-22/include")]
    include: PathBuf,
    /// A checkout of openxla/stablehlo, for stablehlo and chlo
    #[arg(long, value_name = "DIR")]
    stablehlo: Option<PathBuf>,
    /// A checkout of openxla/shardy, for sdy
    #[arg(long, value_name = "DIR")]
    shardy: Option<PathBuf>,
    /// The TableGen program
    #[arg(long, value_name = "PROGRAM", default_value = "llvm-tblgen-22")]
    tblgen: PathBuf,
    /// Keep TableGen's JSON here, and reuse what is there
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// List everything that could not be carried over
    #[arg(long)]
    report: bool,
}

pub fn run(options: &Options) -> Result {
    let lines = SOURCES.lines().filter(|line| !line.starts_with('#'));
    let sources: Vec<(&str, &str)> = lines.filter_map(|line| line.split_once(' ')).collect();
    if let Some(unknown) = options.dialects.iter().find(|name| !sources.iter().any(|(it, _)| it == name)) {
        return Err(format!("`{unknown}` is not a built-in dialect").into());
    }
    for files in sources.chunk_by(|a, b| a.0 == b.0) {
        let name = files[0].0;
        if !options.dialects.is_empty() && !options.dialects.iter().any(|it| it == name) {
            continue;
        }
        match files.iter().map(|(_, file)| options.find(file)).collect::<Option<Vec<PathBuf>>>() {
            Some(paths) => import(options, name, &paths)?,
            None if options.dialects.is_empty() => {
                println!("{name}: skipped, as its ODS files were not found")
            }
            None => return Err(format!("the ODS files of `{name}` were not found").into()),
        }
    }
    Ok(())
}

fn import(options: &Options, name: &str, paths: &[PathBuf]) -> Result {
    let mut records = Vec::new();
    for path in paths {
        records.push(Records::from_json(&options.json(name, path)?)?);
    }
    let import = irglot_ods::import_for_hooks(name, &records)?;
    let text =
        format!("// Written by `cargo xtask dialects`. Make changes in ../additions.\n{}", import.dialect);
    let target = root().join(format!("crates/irglot-dialects/definitions/imported/{name}.dialect"));
    // An untouched file spares a rebuild.
    if !fs::read_to_string(&target).is_ok_and(|present| present == text) {
        fs::write(&target, text)?;
    }
    println!("{name}: {} ops, {} omissions", import.dialect.ops.len(), import.omissions.len());
    if options.report {
        import.omissions.iter().for_each(|omission| println!("  {omission}"));
    }
    Ok(())
}

impl Options {
    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.include].into_iter().chain(&self.stablehlo).chain(&self.shardy)
    }

    fn find(&self, file: &str) -> Option<PathBuf> {
        self.folders().map(|folder| folder.join(file)).find(|path| path.is_file())
    }

    fn json(&self, dialect: &str, path: &Path) -> Result<String> {
        let stem = path.file_stem().unwrap_or_default().display();
        let cached = self.cache.as_ref().map(|folder| folder.join(format!("{dialect}.{stem}.json")));
        if let Some(json) = cached.as_ref().and_then(|file| fs::read_to_string(file).ok()) {
            return Ok(json);
        }
        let mut tblgen = Command::new(&self.tblgen);
        for folder in self.folders().map(PathBuf::as_path).chain(path.parent()) {
            tblgen.arg("-I").arg(folder);
        }
        let output = tblgen.arg("--dump-json").arg(path).output();
        let output = output.map_err(|error| format!("cannot run {}: {error}", self.tblgen.display()))?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        let json = String::from_utf8(output.stdout)?;
        if let Some((folder, file)) = self.cache.as_ref().zip(cached) {
            fs::create_dir_all(folder)?;
            fs::write(file, &json)?;
        }
        Ok(json)
    }
}
