//! The hooks of the `sparse_tensor` dialect.

mod bodies;
mod encoding;
mod iteration;
pub(crate) mod releases;
mod syntax;

use irglot_ir::{Attr, DYNAMIC, Type, add_sizes};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use self::encoding::Encoding;
use crate::common::loops::constant_integer;
use crate::common::shaped::{shape_of, show_sizes, verify_same_element, verify_type};
use crate::common::verify_types;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(hooks);
    bodies::register(hooks);
    iteration::register(hooks);
    hooks.predicate("getSparseTensorEncoding", |ty| Encoding::of_tensor(ty).is_some());
    hooks.predicate("is_slice", |ty| Encoding::of_tensor(ty).is_some_and(Encoding::is_slice));

    hooks.op("assemble").verify(|op| {
        ensure!(op, op.ty("result").has_static_shape(), "needs a result of static shape");
        verify_buffers(op, "result", "levels", "values")
    });
    hooks.op("disassemble").verify(|op| {
        verify_type(op, "returned values", op.ty("ret_values"), op.ty("out_values"))?;
        verify_types(op, "returned level", op.types("ret_levels"), "it is given", op.types("out_levels"))?;
        verify_buffers(op, "tensor", "ret_levels", "ret_values")
    });
    hooks.op("positions").verify(|op| verify_level_buffer(op, 0));
    hooks.op("coordinates").verify(|op| verify_level_buffer(op, 1));
    hooks.op("coordinates_buffer").verify(|op| {
        let start = encoding_of(op, "tensor")?.shared_coordinates_start();
        ensure!(op, start.is_some(), "needs a tensor whose last levels are one list of coordinates");
        verify_same_element(op, encoding_of(op, "tensor")?.index_types()[1], op.ty("result"))
    });
    hooks.op("values").verify(|op| verify_same_element(op, op.ty("tensor"), op.ty("result")));
    hooks
        .ops(&["slice.offset", "slice.stride"])
        .verify(|op| verify_below(op, "dim", shape_of(op.ty("slice")).len()));
    hooks.ops(&["storage_specifier.get", "storage_specifier.set"]).verify(verify_specifier_field);

    hooks.op("convert").verify(verify_convert);
    hooks.op("reinterpret_map").verify(verify_reinterpret_map);
    hooks.op("reorder_coo").verify(verify_reorder);
    hooks.op("concatenate").verify(verify_concatenate);
    hooks.op("crd_translate").verify(verify_translate);
    hooks.op("compress").verify(|op| {
        let fits = op.values("lvlCoords").len() + 1 == encoding_of(op, "tensor")?.level_rank();
        ensure!(op, fits, "needs a coordinate for each level but the last");
        Ok(())
    });
    hooks.op("lvl").verify_in_context(|op, _| {
        let rank = encoding_of(op, "source")?.level_rank() as i64;
        let level = constant_integer(op, op.value("index"));
        ensure!(op, level.is_none_or(|level| (0..rank).contains(&level)), "needs a level below {rank}");
        Ok(())
    });
    hooks.op("push_back").verify_in_context(|op, _| {
        let count = op.optional_value("n").and_then(|count| constant_integer(op, count));
        ensure!(op, count.is_none_or(|count| count >= 1), "must push at least one value");
        Ok(())
    });
    hooks.op("sort").verify_in_context(verify_sort);
    hooks
        .ops(&["coordinates", "coordinates_buffer", "positions", "values"])
        .since(19)
        .verify(verify_buffer_type);
}

fn encoding_of<'m>(op: &OpView<'m>, name: &str) -> Result<Encoding<'m>> {
    Encoding::of_tensor(op.ty(name)).ok_or_else(|| op.error(format_args!("needs its `{name}` to be sparse")))
}

fn verify_below(op: &OpView<'_>, name: &str, end: usize) -> Result {
    ensure!(op, op.i64(name).is_some_and(|it| (0..end as i64).contains(&it)), "needs a `{name}` below {end}");
    Ok(())
}

/// Checks the buffers that a sparse tensor is made of.
fn verify_buffers(op: &OpView<'_>, tensor: &str, level_buffers: &str, values: &str) -> Result {
    let encoding = encoding_of(op, tensor)?;
    let (levels, [positions, coordinates]) = (encoding.levels(), encoding.index_types());
    let shared_start = encoding.shared_coordinates_start();
    if let Some(start) = shared_start {
        let width = (levels.len() - start) as i64;
        let fits =
            matches!(op.types(level_buffers).next_back().map(shape_of), Some(&[_, size]) if size == width);
        ensure!(op, fits, "needs its last level buffer to have {width} coordinates in each row");
    }
    let stored = levels.iter().take(shared_start.map_or(levels.len(), |start| start + 1));
    let wanted: Vec<Type<'_>> = stored
        .flat_map(|level| {
            [level.has_positions().then_some(positions), level.has_coordinates().then_some(coordinates)]
        })
        .flatten()
        .collect();
    let elements = op.types(level_buffers).map(Type::element_or_self);
    verify_types(op, "level buffer", elements, "its encoding has", wanted.into_iter())?;
    verify_same_element(op, op.ty(tensor), op.ty(values))
}

/// `kind` is 0 for positions and 1 for coordinates.
fn verify_level_buffer(op: &OpView<'_>, kind: usize) -> Result {
    let encoding = encoding_of(op, "tensor")?;
    verify_below(op, "level", encoding.level_rank())?;
    verify_same_element(op, encoding.index_types()[kind], op.ty("result"))
}

fn verify_specifier_field(op: &OpView<'_>) -> Result {
    let Some(encoding) = op.ty("specifier").parameter(0).map(Encoding) else { return Ok(()) };
    let (kind, levels) = (op.case("specifierKind").unwrap_or_default(), encoding.levels());
    if kind == "val_mem_sz" {
        ensure!(op, !op.has("level"), "takes no level for `{kind}`");
        return Ok(());
    }
    ensure!(op, encoding.is_slice() || !kind.starts_with("dim_"), "needs a slice for `{kind}`");
    verify_below(op, "level", levels.len())?;
    let is_singleton =
        op.i64("level").and_then(|it| levels.get(it as usize)).is_some_and(|it| it.is_singleton());
    ensure!(op, kind != "pos_mem_sz" || !is_singleton, "asks for positions, which a singleton level lacks");
    Ok(())
}

/// Whether a type has the sizes `known`, or leaves them open.
fn claims_at_most(ty: Type<'_>, known: &[i64]) -> bool {
    ty.rank() == Some(known.len())
        && shape_of(ty).iter().zip(known).all(|(&size, &known)| size == DYNAMIC || size == known)
}

fn verify_convert(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("source"), op.ty("dest"));
    ensure!(
        op,
        claims_at_most(to, shape_of(from)),
        "cannot give {} the shape of {}",
        op.show(from),
        op.show(to)
    );
    ensure!(op, !Encoding::of_tensor(to).is_some_and(Encoding::is_slice), "cannot convert to a slice");
    Ok(())
}

fn verify_reinterpret_map(op: &OpView<'_>) -> Result {
    let (from, to) = (encoding_of(op, "source")?, encoding_of(op, "dest")?);
    let is_same = from.levels() == to.levels() && from.index_types() == to.index_types();
    ensure!(op, is_same, "cannot change how the levels are stored");
    let (old, new) = (from.level_sizes(shape_of(op.ty("source"))), to.level_sizes(shape_of(op.ty("dest"))));
    ensure!(
        op,
        old == new,
        "cannot change the sizes of the levels from {} to {}",
        show_sizes(&old),
        show_sizes(&new)
    );
    verify_same_element(op, op.ty("source"), op.ty("dest"))
}

fn verify_reorder(op: &OpView<'_>) -> Result {
    let (from, to) = (encoding_of(op, "input_coo")?, encoding_of(op, "result_coo")?);
    ensure!(
        op,
        from.is_coordinate_list() && to.is_coordinate_list(),
        "needs tensors that are lists of coordinates"
    );
    let is_same = from.map() == to.map() && from.index_types() == to.index_types();
    ensure!(op, is_same, "cannot change the map or the widths of the encoding");
    verify_same_element(op, op.ty("input_coo"), op.ty("result_coo"))
}

fn verify_concatenate(op: &OpView<'_>) -> Result {
    ensure!(op, op.values("inputs").len() >= 2, "needs at least two inputs");
    let result = op.ty("result");
    let shape = shape_of(result);
    verify_below(op, "dimension", shape.len())?;
    let joined = op.i64("dimension").unwrap_or_default() as usize;
    let mut sizes = shape.to_vec();
    sizes[joined] = 0;
    for input in op.types("inputs") {
        let fits = input.has_static_shape() && input.rank() == result.rank();
        ensure!(op, fits, "needs static inputs of rank {}, not {}", shape.len(), op.show(input));
        for (axis, (known, &size)) in sizes.iter_mut().zip(shape_of(input)).enumerate() {
            ensure!(
                op,
                axis == joined || *known == DYNAMIC || *known == size,
                "has types that differ in dimension {axis}"
            );
            *known = if axis == joined { add_sizes(*known, size) } else { size };
        }
    }
    ensure!(
        op,
        claims_at_most(result, &sizes),
        "needs a result with the sizes {}, which its inputs add up to",
        show_sizes(&sizes)
    );
    Ok(())
}

fn verify_translate(op: &OpView<'_>) -> Result {
    let Some(encoding) = op.get("encoder").map(Encoding) else { return Ok(()) };
    let (dimensions, levels) = (encoding.dimension_rank(), encoding.level_rank());
    let (from, to) =
        if op.case("direction") == Some("dim_to_lvl") { (dimensions, levels) } else { (levels, dimensions) };
    ensure!(
        op,
        (op.operands().len(), op.results().len()) == (from, to),
        "must translate {from} coordinates into {to}"
    );
    Ok(())
}

fn verify_sort<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let order = op.get("perm_map").and_then(Attr::as_affine_map).filter(|map| map.is_permutation());
    let keys = order.map_or(0, |map| map.dimension_count()) as i64;
    ensure!(op, keys > 0, "needs a permutation as its `perm_map`");
    let Some(count) = constant_integer(op, op.value("n")) else { return Ok(()) };
    let interleaved = count.saturating_mul(keys.saturating_add(op.i64("ny").unwrap_or_default()));
    for (buffer, wanted) in op.types("ys").map(|ty| (ty, count)).chain([(op.ty("xy"), interleaved)]) {
        let has_room = shape_of(buffer).iter().all(|&size| size == DYNAMIC || size >= wanted);
        ensure!(op, has_room, "needs room for {wanted} elements in {}", op.show(buffer));
    }
    Ok(())
}

/// A buffer has the batch dimensions of its tensor, and then one of unknown length.
fn verify_buffer_type(op: &OpView<'_>) -> Result {
    let (encoding, result) = (encoding_of(op, "tensor")?, op.ty("result"));
    let mut wanted = encoding.level_sizes(shape_of(op.ty("tensor")));
    wanted.truncate(encoding.levels().iter().take_while(|level| level.format() == "batch").count());
    wanted.push(DYNAMIC);
    ensure!(op, shape_of(result) == wanted, "gives a buffer with the sizes {}", show_sizes(&wanted));
    ensure!(op, result.memory_space().is_none(), "gives a buffer in the default memory space");
    let start = encoding.shared_coordinates_start().filter(|_| op.name() == "sparse_tensor.coordinates");
    let is_interleaved = start.is_some_and(|start| op.i64("level") >= Some(start as i64));
    let fits = match result.layout() {
        Some(_) => is_interleaved && result.strides().is_some_and(|it| it == (vec![DYNAMIC], DYNAMIC)),
        None => !is_interleaved,
    };
    ensure!(op, fits, "gives a buffer with a dynamic stride and offset exactly for interleaved coordinates");
    Ok(())
}
