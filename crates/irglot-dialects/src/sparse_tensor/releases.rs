//! The encoding as it was written up to LLVM 17.

use irglot_ir::{AffineMap, Attr};
use irglot_mlir::engine::{Env, Hooks, Parameters};
use irglot_mlir::{Parser, Result};

/// Each key, and the parameter that it gives.
const KEYS: [(&str, &str); 9] = [
    ("dimLevelType", "lvlTypes"),
    ("lvlTypes", "lvlTypes"),
    ("dimOrdering", "dimToLvl"),
    ("dimToLvl", "dimToLvl"),
    ("pointerBitWidth", "posWidth"),
    ("posWidth", "posWidth"),
    ("indexBitWidth", "crdWidth"),
    ("crdWidth", "crdWidth"),
    ("dimSlices", "dimSlices"),
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attribute("encoding").syntax(parse, |_, _| {});
}

/// encoding ::= `<` `{` key `=` value (`,` key `=` value)* `}` `>`
fn parse<'c>(parser: &mut Parser<'c>, encoding: &mut Parameters<'c>) -> Result {
    let context = parser.context();
    let entry = |parser: &mut Parser<'c>| {
        let (_, parameter) = KEYS[parser.keyword_of(&KEYS.map(|it| it.0))?];
        parser.expect("=")?;
        let value = match parameter {
            "lvlTypes" => context.array_attr(parser.list("[", "]", parse_level)?),
            "dimSlices" => context.array_attr(parser.list("[", "]", parse_slice)?),
            _ => parser.attr()?,
        };
        encoding.set(parameter, value);
        Ok(())
    };
    parser.enclosed("<", ">", |parser| parser.list("{", "}", entry))?;
    let identity = || context.affine_map_attr(AffineMap::identity(encoding.list("lvlTypes").len()));
    encoding.set("dimToLvl", encoding.get("dimToLvl").unwrap_or_else(identity));
    Ok(())
}

fn parse_slice<'c>(parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    Env::parse_stripped_attr(parser, "sparse_tensor.slice")
}

/// level ::= a string: a format, and then any of `-hi`, `-nu` and `-no`
fn parse_level<'c>(parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    let (start, written) = (parser.offset(), parser.string()?);
    let (written, is_unordered) = written.strip_suffix("-no").map_or((&*written, false), |rest| (rest, true));
    let (written, has_repeats) = written.strip_suffix("-nu").map_or((written, false), |rest| (rest, true));
    let format = match written {
        "dense" | "compressed" | "singleton" => written,
        "compressed-hi" => "loose_compressed",
        _ => return Err(parser.error_from(start, "expected the format of a level, such as `\"compressed\"`")),
    };
    let properties = match (has_repeats, is_unordered) {
        (false, false) => "",
        (true, false) => "(nonunique)",
        (false, true) => "(nonordered)",
        (true, true) => "(nonunique, nonordered)",
    };
    Ok(parser.context().string_attr(format!("{format}{properties}")))
}
