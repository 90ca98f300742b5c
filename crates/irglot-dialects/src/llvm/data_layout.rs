//! The string of `llvm.data_layout`, as the LangRef describes it.

use irglot_ir::{Attr, Op};
use irglot_mlir::{Result, Verifier};

/// What is wrong with a specification.
type Checked<T = ()> = Result<T, &'static str>;

pub(super) fn verify_annotation<'m>(
    verifier: &Verifier<'m>,
    op: Op<'m>,
    name: &str,
    value: Attr<'m>,
) -> Result {
    if name != "llvm.data_layout" {
        return Ok(());
    }
    let layout =
        value.as_str().ok_or_else(|| verifier.error(op, "needs a string as its `llvm.data_layout`"))?;
    for part in layout.split('-').filter(|_| !layout.is_empty()) {
        // LLVM 20 rewrote the parser, and refuses more since.
        if let Err(fault) = specification(part)
            && (verifier.release().number() >= 20 || fault == UNKNOWN)
        {
            return Err(
                verifier.error(op, format_args!("has `{part}` in its `llvm.data_layout`, which {fault}"))
            );
        }
    }
    Ok(())
}

const UNKNOWN: &str = "is no specification";

fn require(condition: bool, fault: &'static str) -> Checked {
    condition.then_some(()).ok_or(fault)
}

fn number(text: &str, bits: u32) -> Option<u32> {
    text.parse().ok().filter(|&value: &u32| value >> bits == 0 && !text.starts_with('+'))
}

fn size(text: &str) -> Checked<u32> {
    number(text, 24).filter(|&bits| bits > 0).ok_or("needs a size from 1 to 2^24 - 1")
}

fn address_space(text: &str) -> Checked<u32> {
    number(text, 24).ok_or("needs an address space below 2^24")
}

fn alignment(text: &str) -> Checked<u32> {
    number(text, 16)
        .filter(|bits| bits.is_power_of_two() && *bits >= 8)
        .ok_or("needs an alignment that is a power of two of bytes, below 2^16 bits")
}

/// alignments ::= required (`:` preferred)?
fn alignments(required: u32, preferred: Option<&&str>) -> Checked {
    require(
        preferred.map_or(Ok(required), |text| alignment(text))? >= required,
        "prefers less alignment than it requires",
    )
}

/// specification ::= `e` | `E` | `m:` letter | (`A` | `G` | `P`) space | `S` alignment | `F` (`i` | `n`) alignment
///     | `n` size (`:` size)* | `ni` (`:` space)+ | (`i` | `f` | `v`) size `:` alignments | `a` `0`? `:` alignments
///     | `p` (`u` | `e`)* space? `:` size `:` alignments (`:` size)?
fn specification(text: &str) -> Checked {
    let (letter, rest) = text.split_at_checked(1).ok_or(UNKNOWN)?;
    let fields: Vec<&str> = rest.split(':').collect();
    match (letter, &fields[..]) {
        ("e" | "E", [""]) | ("m", ["", "e" | "l" | "o" | "m" | "x" | "w" | "a"]) | ("s", _) => Ok(()),
        ("A" | "G" | "P", [space]) => address_space(space).map(drop),
        ("S", [bits]) => alignment(bits).map(drop),
        ("F", [bits]) => {
            alignment(bits.strip_prefix(['i', 'n']).ok_or("needs `i` or `n` after the `F`")?).map(drop)
        }
        ("n", ["i", spaces @ ..]) if !spaces.is_empty() => spaces
            .iter()
            .try_for_each(|space| require(address_space(space)? != 0, "makes address space 0 non-integral")),
        ("n", widths) => widths.iter().try_for_each(|width| size(width).map(drop)),
        ("i" | "f" | "v", [width, required, preferred @ ..]) if preferred.len() <= 1 => {
            let (width, required) = (size(width)?, alignment(required)?);
            require((letter, width) != ("i", 8) || required == 8, "must align `i8` to 8 bits")?;
            alignments(required, preferred.first())
        }
        ("a", [width, required, preferred @ ..]) if preferred.len() <= 1 => {
            require(width.bytes().all(|digit| digit == b'0'), "gives aggregates a size")?;
            alignments(
                if number(required, 16) == Some(0) { 8 } else { alignment(required)? },
                preferred.first(),
            )
        }
        ("p", [space, width, required, more @ ..]) if more.len() <= 2 => {
            let unnamed = space.split_once('(').map_or(*space, |(number, _)| number);
            let digits = unnamed.trim_start_matches(['u', 'e']);
            let space = if digits.is_empty() { 0 } else { address_space(digits)? };
            require(space != 0 || digits == unnamed, "makes address space 0 unstable or external")?;
            let width = size(width)?;
            alignments(alignment(required)?, more.first())?;
            require(
                more.get(1).map_or(Ok(width), |index| size(index))? <= width,
                "has indices wider than its pointers",
            )
        }
        _ if "eEmAGPSFifvap".contains(letter) => Err("has the wrong fields"),
        _ => Err(UNKNOWN),
    }
}
