//! What `#sparse_tensor.encoding` says about a tensor, and its rules.

use std::collections::HashMap;

use irglot_ir::{AffineExpr, AffineMap, AffineOp, Attr, DYNAMIC, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Parameters, ensure};

/// How one level is stored, in its canonical spelling, such as `compressed(nonunique)`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Level<'c>(pub &'c str);

impl<'c> Level<'c> {
    pub fn format(self) -> &'c str {
        self.0.split(['(', '[']).next().unwrap_or_default()
    }

    pub fn has(self, property: &str) -> bool {
        self.0.contains(property)
    }

    pub fn is_singleton(self) -> bool {
        self.format() == "singleton"
    }

    pub fn has_positions(self) -> bool {
        matches!(self.format(), "compressed" | "loose_compressed")
    }

    pub fn has_coordinates(self) -> bool {
        !matches!(self.format(), "dense" | "batch")
    }
}

/// A `#sparse_tensor.encoding`. Its methods follow the order of the parameters in the overlay.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Encoding<'c>(pub Attr<'c>);

impl<'c> Encoding<'c> {
    pub fn of_tensor(ty: Type<'c>) -> Option<Self> {
        ty.encoding().filter(|attr| attr.is("sparse_tensor.encoding")).map(Self)
    }

    pub fn levels(self) -> Vec<Level<'c>> {
        let levels = self.0.parameter(0).and_then(Attr::as_array).into_iter().flatten();
        levels.filter_map(Attr::as_str).map(Level).collect()
    }

    pub fn map(self) -> Option<&'c AffineMap> {
        self.0.parameter(1)?.as_affine_map()
    }

    /// The types of positions and of coordinates.
    pub fn index_types(self) -> [Type<'c>; 2] {
        let context = self.0.context();
        [2, 3].map(|index| match self.0.parameter(index).and_then(Attr::as_i64) {
            Some(width @ 1..) => context.integer_type(width as u32),
            _ => context.index_type(),
        })
    }

    /// The value of the elements that are stored, and of those that are not.
    fn values(self) -> [Option<Attr<'c>>; 2] {
        [4, 5].map(|index| self.0.parameter(index))
    }

    pub fn is_slice(self) -> bool {
        self.0.parameter(6).and_then(Attr::as_array).is_some_and(|slices| !slices.is_empty())
    }

    pub fn level_rank(self) -> usize {
        self.levels().len()
    }

    pub fn dimension_rank(self) -> usize {
        self.map().map_or(0, AffineMap::dimension_count)
    }

    /// The first level of a coordinate list whose levels share one buffer.
    pub fn shared_coordinates_start(self) -> Option<usize> {
        let levels = self.levels();
        let start = levels.windows(2).position(|pair| pair[0].has_positions() && pair[1].is_singleton())?;
        (!levels[start + 1].has("soa")).then_some(start)
    }

    /// Whether all levels are one list of unique coordinates.
    pub fn is_coordinate_list(self) -> bool {
        let levels = self.levels();
        levels
            .split_first()
            .is_some_and(|(first, rest)| first.has_positions() && rest.iter().all(|it| it.is_singleton()))
            && levels.last().is_some_and(|last| !last.has("nonunique"))
    }

    /// The size of each level of a tensor with these dimensions.
    pub fn level_sizes(self, shape: &[i64]) -> Vec<i64> {
        let last = |(axis, &size): (usize, &i64)| {
            if size == DYNAMIC { AffineExpr::dimension(axis) } else { (size - 1).into() }
        };
        let last: Vec<AffineExpr> = shape.iter().enumerate().map(last).collect();
        let size = |level: &AffineExpr| {
            let level = level.substituted(&last, &[]);
            let modulus = || level.with_constant(AffineOp::Mod).map(|(_, modulus)| modulus);
            level.as_constant().map(|last| last.saturating_add(1)).or_else(modulus).unwrap_or(DYNAMIC)
        };
        self.map().into_iter().flat_map(AffineMap::results).map(size).collect()
    }
}

/// Each dimension in terms of the levels, if `map` permutes dimensions or cuts them into blocks.
pub(super) fn inverse(map: &AffineMap) -> Option<HashMap<usize, AffineExpr>> {
    let (mut dimensions, mut block_sizes) = (HashMap::new(), HashMap::new());
    let mut has_blocks = false;
    for (position, expr) in map.results().iter().enumerate() {
        let level = AffineExpr::dimension(position);
        if let Some((axis, size)) = expr.with_constant(AffineOp::Mod) {
            let axis = axis.as_dimension().filter(|axis| block_sizes.get(axis) == Some(&size))?;
            let start: AffineExpr = dimensions.remove(&axis)?;
            dimensions.insert(axis, start + level);
            block_sizes.remove(&axis);
            has_blocks = true;
            continue;
        }
        let (axis, size) = expr.with_constant(AffineOp::FloorDiv).unwrap_or((expr, 1));
        let axis = axis.as_dimension().filter(|axis| size > 0 && !dimensions.contains_key(axis))?;
        dimensions.insert(axis, level * size);
        block_sizes.insert(axis, size);
    }
    (has_blocks || map.is_permutation()).then_some(dimensions)
}

pub(super) fn verify(encoding: &Parameters<'_>) -> Result {
    for width in ["posWidth", "crdWidth"] {
        let is_valid = matches!(encoding.i64(width), Some(0 | 8 | 16 | 32 | 64));
        ensure!(encoding, is_valid, "needs its `{width}` to be 0, 8, 16, 32 or 64");
    }
    let levels: Vec<Level<'_>> = encoding.list("lvlTypes").filter_map(Attr::as_str).map(Level).collect();
    let map = encoding.get("dimToLvl").and_then(Attr::as_affine_map).filter(|_| !levels.is_empty());
    let map = map.ok_or_else(|| encoding.error("needs a `map` with at least one level"))?;
    verify_levels(encoding, &levels, map)?;
    let rank = map.dimension_count();
    ensure!(encoding, rank <= levels.len(), "needs at least as many levels as dimensions");
    let is_invertible = map.symbol_count() > 0 || inverse(map).is_some();
    ensure!(encoding, is_invertible, "needs a map that permutes dimensions or cuts them into blocks");
    let is_slice = !encoding.list("dimSlices").is_empty();
    ensure!(encoding, !is_slice || rank == levels.len(), "needs one level for each dimension of a slice");
    Ok(())
}

fn verify_levels(encoding: &Parameters<'_>, levels: &[Level<'_>], map: &AffineMap) -> Result {
    let mut previous: Option<Level<'_>> = None;
    for (position, &level) in levels.iter().enumerate() {
        ensure!(
            encoding,
            level.is_singleton() || !level.has("soa"),
            "allows `soa` only on a singleton level"
        );
        match level.format() {
            "batch" => {
                ensure!(
                    encoding,
                    previous.is_none_or(|it| it.format() == "batch"),
                    "needs its batch levels first"
                );
            }
            "singleton" => {
                let continues = |it: Level<'_>| it.is_singleton() && it.has("soa") == level.has("soa");
                let fits = previous.is_some_and(|it| it.has_positions() || continues(it));
                ensure!(
                    encoding,
                    fits,
                    "needs a compressed level, or a singleton laid out alike, before a singleton"
                );
            }
            "structured" => {
                let is_placed =
                    position + 1 == levels.len() && levels[..position].iter().all(|it| it.0 == "dense");
                ensure!(
                    encoding,
                    is_placed,
                    "needs a structured level to be the last, after only dense ones"
                );
                let sizes: Vec<i64> =
                    map.results().iter().filter_map(|it| Some(it.with_constant(AffineOp::Mod)?.1)).collect();
                let fits = map.dimension_count() == levels.len()
                    || matches!(sizes[..], [size] if level.0.ends_with(&format!(" {size}]")));
                ensure!(encoding, fits, "needs blocks in one dimension, as large as those of `{}`", level.0);
            }
            _ => {}
        }
        previous = Some(level);
    }
    Ok(())
}

/// The type of a number, which may be a `#complex.number`.
pub(super) fn number_type(number: Attr<'_>) -> Option<Type<'_>> {
    if number.is("complex.number") {
        return number.parameter(2)?.as_type();
    }
    number.ty().filter(|_| number.as_integer().is_some() || number.as_float().is_some())
}

fn is_zero(number: Attr<'_>) -> bool {
    match (number.as_integer(), number.as_float()) {
        (Some(integer), _) => integer.is_zero(),
        (_, Some(float)) => float.to_f64() == 0.0,
        _ => (0..2).filter_map(|part| number.parameter(part)).all(is_zero),
    }
}

pub(super) fn verify_on_tensor(attr: Attr<'_>, tensor: Type<'_>) -> Result<(), String> {
    let encoding = Encoding(attr);
    let (wanted, rank) = (encoding.dimension_rank(), tensor.rank().unwrap_or_default());
    if wanted != rank {
        return Err(format!("the sparse encoding is for rank {wanted}, but the tensor has rank {rank}"));
    }
    let [explicit, implicit] = encoding.values();
    let element = tensor.element_or_self().id();
    if [explicit, implicit].into_iter().flatten().filter_map(number_type).any(|ty| ty.id() != element) {
        return Err("the values in a sparse encoding must have the tensor's element type".to_owned());
    }
    if implicit.is_some_and(|value| !is_zero(value)) {
        return Err("the `implicitVal` of a sparse encoding must be zero".to_owned());
    }
    Ok(())
}
