//! Folders with a file for each dump: XLA's, MLIR's tree, and those that number their files.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use irglot_syntax::{Diagnostic, Diagnostics, Source, decompressed, limits};
use irglot_tools::{Dump, Heading};

use super::{headings, log};

type Dumps = Box<dyn Iterator<Item = io::Result<Dump>>>;

/// A module of an XLA dump folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DumpedModule {
    /// Its number and name, such as `module_0007.jit_step`.
    pub id: String,
    /// The file of its last dump.
    pub path: PathBuf,
}

impl DumpedModule {
    /// The modules in a folder of `--xla_dump_to`, in the order of their numbers.
    pub fn all_in(folder: impl AsRef<Path>) -> io::Result<Vec<Self>> {
        let files = xla_files(folder.as_ref())?;
        let mut modules = Vec::new();
        for dumps in files.chunk_by(|a, b| a.0.program == b.0.program) {
            for (heading, path) in dumps.iter().rev() {
                if is_hlo(&read(path, HEAD_BYTES)?) {
                    modules
                        .push(Self { id: heading.program.clone().unwrap_or_default(), path: path.clone() });
                    break;
                }
            }
        }
        Ok(modules)
    }

    /// Its name without its number, which differs from run to run.
    pub fn name(&self) -> &str {
        self.id
            .split_once('.')
            .filter(|(number, _)| number.starts_with("module_"))
            .map_or(&self.id, |(_, name)| name)
    }
}

/// The file with the buffer assignment for the module at `path`, and its text.
pub(crate) fn buffer_assignment_beside(path: &Path) -> io::Result<Option<(PathBuf, String)>> {
    let (name, plain) = (file_name(path), headings::without_compression(file_name(path)));
    let Some(stem) = plain.strip_suffix(".txt") else { return Ok(None) };
    let file = path.with_file_name(format!("{stem}-buffer-assignment.txt{}", &name[plain.len()..]));
    if !file.is_file() {
        return Ok(None);
    }
    let text = String::from_utf8_lossy(&read(&file, limits::SOURCE_BYTES)?).into_owned();
    Ok(Some((file, text)))
}

/// Enough of a file to tell what it holds.
const HEAD_BYTES: usize = 2048;

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn read(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    decompressed(File::open(path)?)?.take(most as u64).read_to_end(&mut text)?;
    Ok(text)
}

/// Reports on buffers and the like have the names of dumps too.
fn is_hlo(text: &[u8]) -> bool {
    let head = Source::from_bytes("", text.iter().copied().take(HEAD_BYTES).collect());
    head.is_ok_and(|head| head.text().trim_start().starts_with("HloModule") || irglot_hlo::is_protobuf(&head))
}

fn files(folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).max_depth(depth).sort_by_file_name() {
        files.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
    }
    Ok(files)
}

fn xla_files(folder: &Path) -> io::Result<Vec<(Heading, PathBuf)>> {
    let named = |path: PathBuf| Some((headings::of_xla_file(file_name(&path))?, path));
    let mut files: Vec<_> = files(folder, 1)?.into_iter().filter_map(named).collect();
    files.retain(|(heading, _)| heading.program.as_ref().is_some_and(|module| !module.is_empty()));
    // Of a dump that is there in both forms, only the text has the numbers of replicas and partitions.
    let texts: HashSet<PathBuf> = files.iter().map(|(_, path)| path.clone()).collect();
    files.retain(|(_, path)| text_beside(path).is_none_or(|text| !texts.contains(&text)));
    files.sort_by_cached_key(|(heading, _)| {
        let number = heading.stage.as_ref().and_then(|stage| stage.number);
        (heading.program.clone(), heading.pass == "after_optimizations", number)
    });
    Ok(files)
}

/// Where XLA writes the text of the protobuf at `path`.
fn text_beside(path: &Path) -> Option<PathBuf> {
    let (stem, rest) = file_name(path).rsplit_once(".hlo.pb")?;
    Some(path.with_file_name(format!("{stem}.txt{}", rest.trim_start_matches("txt"))))
}

fn dump(heading: Heading, path: &Path) -> io::Result<Dump> {
    let (file, mut text) = (path.display().to_string(), read(path, limits::SOURCE_BYTES + 1)?);
    let head = Source::from_bytes("", text.iter().copied().take(HEAD_BYTES).collect())?;
    if irglot_hlo::is_protobuf(&head) {
        let module = irglot_hlo::parse_protobuf(&Source::from_bytes(&file, text)?, &mut Diagnostics::new());
        let damaged = |error: Diagnostic| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{file}: {}", error.message()))
        };
        text = module.map_err(damaged)?.to_string().into_bytes();
    }
    Ok(Dump { heading, file, line: 1, text })
}

pub(super) fn dumps(folder: &Path) -> io::Result<Dumps> {
    if !DumpedModule::all_in(folder)?.is_empty() {
        let all = xla_files(folder)?.into_iter().map(|(heading, path)| dump(heading, &path));
        return Ok(Box::new(all.filter(|dump| dump.as_ref().map_or(true, |dump| is_hlo(&dump.text)))));
    }
    let mut numbered = Vec::new();
    for path in files(folder, usize::MAX)? {
        let Some((numbers, heading)) = headings::of_numbered_file(file_name(&path)) else { continue };
        let inside =
            path.parent().and_then(|parent| parent.strip_prefix(folder).ok()).unwrap_or(Path::new(""));
        let folders: Vec<String> = inside.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        numbered.push((folders, numbers, heading, path));
    }
    let has_banner = |path| {
        read(path, HEAD_BYTES).is_ok_and(|head| String::from_utf8_lossy(&head).contains("// IR Dump "))
    };
    if numbered.first().is_some_and(|(.., path)| has_banner(path)) {
        return Ok(tree(numbered.into_iter().map(|(_, numbers, _, path)| (numbers, path)).collect()));
    }
    for (folders, _, heading, _) in &mut numbered {
        folders.extend(heading.program.take().filter(|prefix| !prefix.is_empty()));
        heading.program = Some(if folders.is_empty() { "module".to_owned() } else { folders.join("/") });
    }
    numbered.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
    Ok(Box::new(numbered.into_iter().map(|(.., heading, path)| dump(heading, &path))))
}

/// `--mlir-print-ir-tree-dir` makes a folder for each op. A file's name has a count for each folder on its path: the
/// number of that op's last dump.
fn tree(mut files: Vec<(Vec<u128>, PathBuf)>) -> Dumps {
    let ops_around = |path: &Path, count: usize| {
        let names = path.ancestors().skip(1).take(count).map(|folder| file_name(folder).to_owned());
        names.collect::<Vec<_>>()
    };
    files.sort_by_cached_key(|(counts, path)| {
        ops_around(path, counts.len()).into_iter().rev().zip(counts.clone()).collect::<Vec<_>>()
    });
    Box::new(files.into_iter().filter_map(move |(counts, path)| {
        let dump = log::Dumps::open(&path).and_then(|mut dumps| dumps.next().transpose()).transpose()?;
        let holder = ops_around(&path, counts.len()).into_iter().nth(1);
        Some(dump.map(|dump| Dump { heading: Heading { holder, ..dump.heading }, ..dump }))
    }))
}
