//! Dumps of several shapes, the same on every run.

use std::fmt::{Result, Write};

use fastrand::Rng;

/// Appends about `size` bytes of IR.
type Generator = fn(&mut String, &mut Rng, usize) -> Result;

/// Each input's file name, and what makes it.
pub const INPUTS: [(&str, Generator); 9] = [
    ("debug-info.mlir", debug_info),
    ("branches.mlir", branches),
    ("one-function.mlir", one_function),
    ("small-functions.mlir", small_functions),
    ("distinct-types.mlir", distinct_types),
    ("named-values.mlir", named_values),
    ("weights.mlir", weights),
    ("one-computation.hlo", one_computation),
    ("tiny-computations.hlo", tiny_computations),
];

const SHAPES: [&str; 6] = ["8x256", "8x256x512", "512x2048", "2048", "8x8x256x256", "32000x512"];

fn pick<'a>(random: &mut Rng, items: &[&'a str]) -> &'a str {
    items[random.usize(..items.len())]
}

/// A program imported from LLVM IR with its debug info: mostly aliases, no two of them alike.
fn debug_info(out: &mut String, random: &mut Rng, size: usize) -> Result {
    const VARIABLES: usize = 4;
    let functions = size / 2000;
    writeln!(out, "#di_file = #llvm.di_file<\"main.rs\" in \"src\">")?;
    writeln!(
        out,
        "#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = \"u64\", sizeInBits = 64>"
    )?;
    for function in 0..functions {
        let (hash, line) = (random.u64(..), random.u16(..4000));
        write!(
            out,
            "#di_subprogram{function} = #llvm.di_subprogram<id = distinct[{function}]<>, scope = #di_file, "
        )?;
        writeln!(out, "linkageName = \"_ZN4main17h{hash:016x}E\", file = #di_file, line = {line}>")?;
    }
    for variable in 0..VARIABLES * functions {
        let (function, name, line) = (variable / VARIABLES, random.u8(..), random.u16(..4000));
        write!(
            out,
            "#di_local_variable{variable} = #llvm.di_local_variable<scope = #di_subprogram{function}, "
        )?;
        writeln!(out, "name = \"v{name}\", file = #di_file, line = {line}, type = #di_basic_type>")?;
    }
    for function in 0..functions {
        writeln!(out, "llvm.func @f{function}(%arg0: !llvm.ptr) {{")?;
        for value in 0..VARIABLES {
            let number = VARIABLES * function + value;
            writeln!(
                out,
                "  %{value} = llvm.load %arg0 {{alignment = 8 : i64}} : !llvm.ptr -> i64 loc(#loc{number})"
            )?;
            writeln!(
                out,
                "  llvm.intr.dbg.value #di_local_variable{number} = %{value} : i64 loc(#loc{number})"
            )?;
        }
        writeln!(out, "  llvm.return\n}}")?;
    }
    for number in 0..VARIABLES * functions {
        let (function, line, column) = (number / VARIABLES, random.u16(..4000), random.u8(..80));
        writeln!(
            out,
            "#loc{number} = loc(fused<#di_subprogram{function}>[\"src/main.rs\":{line}:{column}])"
        )?;
    }
    Ok(())
}

/// Optimised code: long functions of short blocks, whose accesses each have their own alias scopes.
fn branches(out: &mut String, random: &mut Rng, size: usize) -> Result {
    let scopes = size / 4000;
    writeln!(out, "#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[{scopes}]<>>")?;
    for scope in 0..scopes {
        writeln!(
            out,
            "#alias_scope{scope} = #llvm.alias_scope<id = distinct[{scope}]<>, domain = #alias_scope_domain>"
        )?;
    }
    while out.len() < size {
        let (name, blocks) = (out.len(), random.usize(2..400));
        writeln!(out, "llvm.func @f{name}(%arg0: !llvm.ptr, %arg1: i64) {{\n  llvm.br ^bb0")?;
        for block in 0..blocks {
            let (address, loaded, test) = (3 * block, 3 * block + 1, 3 * block + 2);
            let (offset, scope) = (random.u16(..512), random.usize(..scopes));
            writeln!(out, "^bb{block}:")?;
            writeln!(
                out,
                "  %{address} = llvm.getelementptr inbounds %arg0[{offset}] : (!llvm.ptr) -> !llvm.ptr, i64"
            )?;
            writeln!(
                out,
                "  %{loaded} = llvm.load %{address} {{noalias_scopes = [#alias_scope{scope}]}} : !llvm.ptr -> i64"
            )?;
            writeln!(out, "  %{test} = llvm.icmp \"ult\" %{loaded}, %arg1 : i64")?;
            writeln!(out, "  llvm.cond_br %{test}, ^bb{}, ^bb{}", block + 1, random.usize(..=blocks))?;
        }
        writeln!(out, "^bb{blocks}:\n  llvm.return\n}}")?;
    }
    Ok(())
}

/// What JAX writes in the generic form: one function, numbered values, few types.
fn one_function(out: &mut String, random: &mut Rng, size: usize) -> Result {
    writeln!(out, "func.func @main() {{")?;
    let mut by_shape = vec![Vec::new(); SHAPES.len()];
    for value in 0.. {
        let shape = random.usize(..SHAPES.len());
        let (ty, earlier) = (format!("tensor<{}xf32>", SHAPES[shape]), &mut by_shape[shape]);
        if earlier.len() < 2 || random.u8(..8) == 0 {
            writeln!(
                out,
                "  %{value} = \"ml.fill\"() <{{value = {}.0 : f32}}> : () -> {ty}",
                random.u8(..16)
            )?;
        } else {
            let name = pick(random, &["add", "multiply", "subtract", "divide", "maximum"]);
            let (left, right) = (earlier[earlier.len() - 1], earlier[random.usize(..earlier.len())]);
            writeln!(out, "  %{value} = \"ml.{name}\"(%{left}, %{right}) : ({ty}, {ty}) -> {ty}")?;
        }
        earlier.push(value);
        if out.len() > size {
            break;
        }
    }
    writeln!(out, "  return\n}}")
}

/// Kernels: many functions, each a short loop.
fn small_functions(out: &mut String, random: &mut Rng, size: usize) -> Result {
    while out.len() < size {
        let (name, length) = (out.len(), 16 << random.u8(..6));
        let ty = format!("memref<{length}xf32>");
        writeln!(out, "func.func @kernel_{name}(%arg0: {ty}, %arg1: {ty}) {{")?;
        for constant in [0, 1, length] {
            writeln!(out, "  %c{constant} = arith.constant {constant} : index")?;
        }
        writeln!(
            out,
            "  scf.for %arg2 = %c0 to %c{length} step %c1 {{\n    %0 = memref.load %arg0[%arg2] : {ty}"
        )?;
        let steps = random.usize(2..12);
        for value in 1..=steps {
            let name = pick(random, &["addf", "mulf", "subf", "maximumf"]);
            writeln!(out, "    %{value} = arith.{name} %{}, %{} : f32", value - 1, random.usize(..value))?;
        }
        writeln!(out, "    memref.store %{steps}, %arg1[%arg2] : {ty}\n  }}\n  return\n}}")?;
    }
    Ok(())
}

/// No type comes twice, so no cache helps.
fn distinct_types(out: &mut String, random: &mut Rng, size: usize) -> Result {
    let mut ty = "tensor<1xf32>".to_owned();
    writeln!(out, "func.func @main(%0: {ty}) {{")?;
    for value in (1..).take_while(|value| value * 100 < size) {
        let next = format!("tensor<{value}x{}x{}xf32>", random.u16(1..), random.u8(1..));
        writeln!(out, "  %{value} = \"ml.resize\"(%{}) : ({ty}) -> {next}", value - 1)?;
        ty = next;
    }
    writeln!(out, "  return\n}}")
}

/// Every value has a name of its own, as front ends give them.
fn named_values(out: &mut String, random: &mut Rng, size: usize) -> Result {
    writeln!(out, "func.func @main(%input: i32) {{")?;
    let mut names = vec!["input".to_owned()];
    while out.len() < size {
        let name = format!("{}_{}", pick(random, &["sum", "index.next", "masked_lane", "tmp"]), names.len());
        let recent = names.len().saturating_sub(64)..names.len();
        let (left, right) = (&names[random.usize(recent.clone())], &names[random.usize(recent)]);
        writeln!(
            out,
            "  %{name} = arith.{} %{left}, %{right} : i32",
            pick(random, &["addi", "muli", "xori", "andi"])
        )?;
        names.push(name);
    }
    writeln!(out, "  return\n}}")
}

/// A model's weights in hex, five times the size of the others.
fn weights(out: &mut String, random: &mut Rng, size: usize) -> Result {
    while out.len() < 5 * size {
        write!(out, "%w{} = arith.constant dense<\"0x", out.len())?;
        (0..512 * 512 / 2).try_for_each(|_| write!(out, "{:016X}", random.u64(..)))?;
        writeln!(out, "\"> : tensor<512x512xf32>")?;
    }
    Ok(())
}

/// What JAX hands to XLA: one computation, with metadata on every instruction.
fn one_computation(out: &mut String, random: &mut Rng, size: usize) -> Result {
    let shape = "f32[8,256,512]{2,1,0}";
    writeln!(out, "HloModule bench\n\nENTRY main {{\n  value.0 = {shape} parameter(0)")?;
    for value in (1..).take_while(|value| value * 150 < size) {
        let opcode = pick(random, &["add", "multiply", "subtract", "maximum"]);
        write!(
            out,
            "  value.{value} = {shape} {opcode}(value.{}, value.{})",
            value - 1,
            random.usize(..value)
        )?;
        writeln!(out, ", metadata={{op_name=\"jit(step)/Transformer/layer_{}/{opcode}\"}}", random.u8(..48))?;
    }
    writeln!(out, "  ROOT result = {shape} negate(value.0)\n}}")
}

/// What XLA's fusion leaves, at its worst: each computation has a shape of its own.
fn tiny_computations(out: &mut String, random: &mut Rng, size: usize) -> Result {
    let mut entry = String::from("ENTRY %main () -> f32[] {\n  ROOT %one = f32[] constant(1)\n");
    writeln!(out, "HloModule bench, is_scheduled=true\n")?;
    for n in 0..size / 550 {
        let bare = format!("f32[{},{},{}]", random.u32(2..900), random.u32(2..900), random.u32(2..900));
        let (shape, opcode) = (format!("{bare}{{2,1,0}}"), pick(random, &["add", "multiply", "maximum"]));
        writeln!(out, "%fused_computation.{n} (param_0.{n}: {bare}, param_1.{n}: f32[]) -> {bare} {{")?;
        writeln!(out, "  %param_0.{n} = {shape} parameter(0)\n  %param_1.{n} = f32[] parameter(1)")?;
        writeln!(out, "  %broadcast.{n} = {shape} broadcast(%param_1.{n}), dimensions={{}}")?;
        writeln!(out, "  ROOT %{opcode}.{n} = {shape} {opcode}(%param_0.{n}, %broadcast.{n})\n}}\n")?;
        writeln!(entry, "  %iota.{n} = {shape} iota(), iota_dimension=0")?;
        writeln!(
            entry,
            "  %fusion.{n} = {shape} fusion(%iota.{n}, %one), kind=kLoop, calls=%fused_computation.{n}"
        )?;
    }
    writeln!(out, "{entry}}}")
}
