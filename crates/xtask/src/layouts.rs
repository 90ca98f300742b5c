//! `cargo xtask layouts`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Result, root};

const TABLE: &str = "crates/irglot-dialects/definitions/bytecode/llvm-project.layouts";
const HEAD: &str =
    "// Written by `cargo xtask layouts`. How ops store their properties, where LLVM 22 differs.\n";

/// Lists again how the ops of other releases store their properties in bytecode
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cargo xtask layouts 17=mlir17/include 19=/usr/lib/llvm-19/include --bindings jaxlib/mlir/dialects"
)]
pub struct Options {
    /// Each release from 17 to 21 that is at hand, in order, with the include folder of its MLIR
    #[arg(required = true, value_name = "N=DIR")]
    releases: Vec<String>,
    /// A folder with the Python bindings of dialects of LLVM 24, whose packages have no headers
    #[arg(long, value_name = "DIR")]
    bindings: Vec<PathBuf>,
    /// The include folder of LLVM 22
    #[arg(long, value_name = "DIR", default_value = "/usr/lib/llvm-22/include")]
    include: PathBuf,
}

/// The row of each op, by its full name.
type Layouts = BTreeMap<String, String>;

pub fn run(options: &Options) -> Result {
    let mut today = Layouts::new();
    collect(&options.include.join("mlir"), &mut today)?;
    let mut rows: BTreeMap<String, Vec<(u32, u32, String)>> = BTreeMap::new();
    let mut previous = 0;
    for argument in &options.releases {
        let (release, folder) = argument.split_once('=').ok_or("a release is given as N=DIR")?;
        let (release, mut layouts) = (release.parse()?, Layouts::new());
        collect(&Path::new(folder).join("mlir"), &mut layouts)?;
        for (op, layout) in layouts.into_iter().filter(|(op, layout)| today.get(op) != Some(layout)) {
            let rows = rows.entry(op).or_default();
            match rows.last_mut() {
                Some((_, last, same)) if *last == previous && *same == layout => *last = release,
                _ => rows.push((release, release, layout)),
            }
        }
        previous = release;
    }
    let mut newest = Layouts::new();
    options.bindings.iter().try_for_each(|folder| collect_bindings(folder, &today, &mut newest))?;
    for (op, layout) in newest {
        rows.entry(op).or_default().push((24, 24, layout));
    }
    let mut table = HEAD.to_owned();
    for (op, rows) in rows {
        for (first, last, layout) in rows {
            let releases = if first == last { first.to_string() } else { format!("{first}-{last}") };
            table += &format!("{op} {releases} {layout}\n");
        }
    }
    Ok(fs::write(root().join(TABLE), table)?)
}

/// The layouts are in the C++ that TableGen made of the ODS files, which an installation has beside them.
fn collect(folder: &Path, layouts: &mut Layouts) -> Result {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, layouts)?;
        } else if let Some(stem) = path.to_str().and_then(|path| path.strip_suffix(".cpp.inc")) {
            let (source, header) = (fs::read_to_string(&path)?, fs::read_to_string(format!("{stem}.h.inc")));
            layouts.extend(of_file(&source, &header.unwrap_or_default()));
        }
    }
    Ok(())
}

/// Only the ops of LLVM 22 whose attributes have changed. The bindings do not show native properties.
fn collect_bindings(folder: &Path, today: &Layouts, layouts: &mut Layouts) -> Result {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if !path.to_string_lossy().ends_with("_ops_gen.py") {
            continue;
        }
        for class in fs::read_to_string(path)?.split("_ods_cext.register_operation(").skip(1) {
            let Some(name) = between(class, "OPERATION_NAME = \"", "\"") else { continue };
            let old = today.get(name).map_or("", String::as_str);
            let is_known = today.keys().any(|op| op.split('.').next() == name.split('.').next());
            let layout = of_class(class, old);
            if is_known && !layout.is_empty() && layout != old {
                layouts.insert(name.to_owned(), layout);
            }
        }
    }
    Ok(())
}

fn of_class(class: &str, old_layout: &str) -> String {
    let constructor = between(class, "def __init__(", "super().__init__").unwrap_or_default();
    let attribute = |line: &str| {
        let mark = if line.trim_start().starts_with("if ") { "?" } else { "" };
        Some((between(line, "attributes[\"", "\"] = ")?.to_owned(), mark))
    };
    let mut attributes: Vec<_> = constructor.lines().filter_map(attribute).collect();
    // `dlti` is added to those that an op declares.
    attributes.sort_by_key(|(name, _)| (name == "dlti", name.clone()));
    let is_attribute = |field: &str| attributes.iter().any(|(name, _)| field.strip_suffix('!') == Some(name));
    let native = old_layout.split(' ').filter(|field| field.ends_with('!') && !is_attribute(field));
    let segments =
        [("OPERAND", "operand"), ("RESULT", "result")].into_iter().filter_map(|(constant, kind)| {
            let sizes = between(class, &format!("_ODS_{constant}_SEGMENTS = ["), "]")?;
            Some(format!("{kind}SegmentSizes[{}]", sizes.matches(',').count()))
        });
    let declared = attributes.iter().map(|(name, mark)| format!("{name}{mark}"));
    declared.chain(native.map(str::to_owned)).chain(segments).collect::<Vec<_>>().join(" ")
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn of_file<'t>(source: &'t str, header: &'t str) -> impl Iterator<Item = (String, String)> + 't {
    source.match_indices("::readProperties(").filter_map(move |(at, _)| {
        let class = source[..at].rsplit(' ').next()?;
        let declaration = header.split_once(&format!("class {class} : public "))?.1;
        let name = between(declaration.split_once("getOperationName()")?.1, "(\"", "\"")?;
        let storage = header.split_once(&format!("class {class}GenericAdaptorBase {{"))?.1;
        let mut fields: Vec<String> = between(&source[at..], "\n", "\n}\n\n")?
            .lines()
            .filter_map(|line| field(line, storage))
            .collect();
        // Segments are read at two places, of which the later is that of the newest version.
        let all = fields.clone();
        let mut later = all.as_slice();
        fields.retain(|field| later.split_off_first().is_some() && !later.contains(field));
        Some((name.to_owned(), fields.join(" ")))
    })
}

/// The property that a line reads.
fn field(line: &str, storage: &str) -> Option<String> {
    if let Some(name) = between(line, "&propStorage = prop.", ";") {
        let segments = between(storage, &format!("{name}Ty = std::array<int32_t, "), ">");
        return Some(segments.map_or(format!("{name}!"), |count| format!("{name}[{count}]")));
    }
    let optional = between(line, "readOptionalAttribute(prop.", ")").map(|name| format!("{name}?"));
    optional.or_else(|| between(line, "readAttribute(prop.", ")").map(str::to_owned))
}
