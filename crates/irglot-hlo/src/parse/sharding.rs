//! Shardings, meshes and replica groups.

use std::sync::Arc;

use foldhash::HashSet;
use irglot_shapes::DeviceLoop;
use irglot_syntax::{Span, limits};

use super::lexer::{Lexer, Reader};
use super::values::invalid;
use super::{Parsed, Parser};
use crate::text::brief;
use crate::{Axis, Devices, Mesh, MeshSharding, Placement, ReplicaGroups, Sharding, Subgroup, Tiling};

/// The words of a sharding, which may come in any order.
#[derive(Default)]
struct Items {
    placement: Option<Placement>,
    is_maximal: bool,
    device: Option<i64>,
    grid: Option<(Vec<i64>, Devices)>,
    subgroups: Vec<Subgroup>,
}

const SUM_METADATA: &str = r#"op_type="sdy::reduction_op" op_name="SUM""#;

impl Parser<'_, '_> {
    /// sharding ::= leaf-sharding | '{' leaf-sharding,* '}'
    pub(super) fn sharding(&mut self) -> Parsed<Sharding> {
        let mut inside = self.lexer;
        if inside.eat(b'{') && matches!(inside.peek(), b'{' | b'}') {
            let leaves = self.list(b"{}", |parser| parser.leaf_sharding().map(Arc::new))?;
            return Ok(Sharding::new(Placement::Tuple(leaves)));
        }
        self.leaf_sharding()
    }

    /// leaf-sharding ::= '{' (item* | mesh-sharding) '}'
    fn leaf_sharding(&mut self) -> Parsed<Sharding> {
        let start = self.lexer.start();
        self.lexer.expect(b'{')?;
        if matches!({ self.lexer }.word(), "mesh" | "maximal_mesh" | "single_device") {
            return self.lexer.mesh_sharding(start);
        }
        let (mut sharding, mut items) = (Sharding::new(Placement::Unknown), Items::default());
        while !self.lexer.eat(b'}') {
            if self.lexer.at_shape() {
                let start = self.lexer.start();
                self.shape()?;
                self.old_syntax(self.lexer.span_from(start), "a shape in a sharding")?;
            } else {
                self.lexer.sharding_item(&mut items, &mut sharding)?;
            }
        }
        sharding.placement = items.placement(self.lexer.span_from(start))?;
        let is_unreduced = match &sharding.placement {
            Placement::Tiled(tiling) => tiling.subgroups.iter().any(|(kind, _)| *kind == Subgroup::Unreduced),
            other => *other == Placement::Unreduced,
        };
        // XLA records how the terms combine in the metadata.
        if is_unreduced && !sharding.metadata.iter().any(|text| text.contains("sdy::reduction_op")) {
            sharding.metadata.push(SUM_METADATA.to_owned());
        }
        Ok(sharding)
    }
}

impl Items {
    fn placement(self, span: Span) -> Parsed<Placement> {
        match (self.placement, self.device, self.grid) {
            (Some(placement), None, None) if !self.is_maximal => Ok(placement),
            (None, Some(device), None) if self.is_maximal => Ok(Placement::Maximal(device)),
            (None, None, Some((mut tiles, devices))) if !self.is_maximal => {
                let Some(rank) = tiles.len().checked_sub(self.subgroups.len()) else {
                    return Err(invalid(span, "`last_tile_dims` is longer than the grid of devices"));
                };
                let subgroups = self.subgroups.into_iter().zip(tiles.split_off(rank)).collect();
                let too_many = || limits::exceeded(span, "devices to list", limits::LISTED_DEVICES);
                Tiling { tiles, subgroups, devices }.normalized().ok_or_else(too_many)
            }
            _ => Err(invalid(
                span,
                "a sharding needs just one of `replicated`, `manual`, `maximal device=` and `devices=`",
            )),
        }
    }
}

impl Lexer<'_> {
    /// item ::= 'replicated' | 'manual' | 'unreduced' | 'unknown' | 'maximal' | 'device=' integer
    ///        | 'devices=' grid | 'last_tile_dim_replicate' | 'last_tile_dims=' '{' word,* '}'
    ///        | ('shard_as' | 'shard_like') integer | 'metadata=' sharding-metadata
    fn sharding_item(&mut self, items: &mut Items, sharding: &mut Sharding) -> Parsed<()> {
        let before = *self;
        match (self.word(), self.cursor.eat(b'=')) {
            ("replicated", false) => items.placement = Some(Placement::Replicated),
            ("manual", false) => items.placement = Some(Placement::Manual),
            ("unreduced", false) => items.placement = Some(Placement::Unreduced),
            ("unknown", false) => items.placement = Some(Placement::Unknown),
            ("maximal", false) => items.is_maximal = true,
            ("device", true) => items.device = Some(self.integer()?),
            ("devices", true) => items.grid = Some(self.grid()?),
            ("last_tile_dim_replicate", false) => items.subgroups = vec![Subgroup::Replicated],
            ("last_tile_dims", true) => items.subgroups = self.list(b"{}", Self::subgroup)?,
            ("shard_as", false) => sharding.group = Some(("shard_as", self.integer()?)),
            ("shard_like", false) => sharding.group = Some(("shard_like", self.integer()?)),
            ("metadata", true) => sharding.metadata = self.sharding_metadata()?,
            _ => return Err(before.expected("a part of a sharding, such as `replicated` or `devices=`")),
        }
        Ok(())
    }

    fn subgroup(&mut self) -> Parsed<Subgroup> {
        let found = Subgroup::ALL.into_iter().find(|kind| self.eat_keyword(kind.name()));
        found.ok_or_else(|| self.expected("`replicated`, `unreduced` or `manual`"))
    }

    /// sharding-metadata ::= metadata | '{' metadata,* '}'
    fn sharding_metadata(&mut self) -> Parsed<Vec<String>> {
        let one = |lexer: &mut Self| lexer.metadata().map(|metadata| metadata.to_string());
        let mut inside = *self;
        if inside.eat(b'{') && inside.peek() == b'{' { self.list(b"{}", one) } else { Ok(vec![one(self)?]) }
    }

    /// grid ::= '[' integer,* ']' ('<=' counted | listed)
    fn grid(&mut self) -> Parsed<(Vec<i64>, Devices)> {
        let (start, sizes) = (self.start(), self.integers(b"[]")?);
        let devices = if self.eat_str("<=") { self.counted_devices()? } else { self.listed_devices()? };
        let message = match DeviceLoop::device_count(&sizes) {
            None => "the sizes of a grid must be positive, and their product must fit in 64 bits".to_owned(),
            Some(count) if count != devices.count() => {
                format!("the grid has {count} places, but there are {} devices", devices.count())
            }
            Some(1) if devices.as_listed().is_some() => "one device is written `maximal device=`".to_owned(),
            Some(_) => return Ok((sizes, devices)),
        };
        Err(invalid(self.span_from(start), message))
    }

    /// listed ::= integer (',' integer)*
    fn listed_devices(&mut self) -> Parsed<Devices> {
        let (start, mut numbers) = (self.start(), vec![self.integer()?]);
        while self.eat(b',') {
            numbers.push(self.integer()?);
        }
        let mut seen = HashSet::default();
        match numbers.iter().find(|&&number| number < 0 || !seen.insert(number)) {
            Some(number) => {
                Err(invalid(self.span_from(start), format!("device {number} is negative or listed twice")))
            }
            None => Ok(Devices::listed(numbers)),
        }
    }

    /// counted ::= '[' integer ']' | '[' integer,* ']' 'T(' integer,* ')'
    fn counted_devices(&mut self) -> Parsed<Devices> {
        let (start, sizes) = (self.start(), self.integers(b"[]")?);
        let permutation = if sizes.len() == 1 {
            vec![0]
        } else {
            self.expect(b'T')?;
            self.integers(b"()")?
        };
        let message = "the sizes must be positive, and `T` must name each of their dimensions once";
        Devices::counted(&sizes, &permutation).ok_or_else(|| invalid(self.span_from(start), message))
    }

    /// replica-groups ::= '{' integers,* '}' | '[' integer ',' integer ']' '<=' counted | mesh '{' axis,* '}'
    pub fn replica_groups(&mut self) -> Parsed<ReplicaGroups> {
        let start = self.start();
        match self.peek() {
            b'[' => match self.grid()? {
                (sizes, devices) if sizes.len() == 2 && devices.as_listed().is_none() => {
                    Ok(ReplicaGroups::Counted(devices, sizes[1]))
                }
                _ => Err(invalid(self.span_from(start), "counted groups are written `[groups,size]<=[…]`")),
            },
            b'm' => {
                let mesh = self.mesh()?;
                let axes = self.list(b"{}", |lexer| lexer.axis(&mesh))?;
                check_disjoint(&mesh, axes.iter(), self.span_from(start))?;
                Ok(ReplicaGroups::Mesh(mesh, axes))
            }
            _ => self.list(b"{}", |lexer| lexer.integers(b"{}")).map(ReplicaGroups::Listed),
        }
    }

    /// mesh ::= 'mesh' '[' (string '=' integer),* ']' (',' 'device_ids=' '(' (counted | listed) ')')?
    fn mesh(&mut self) -> Parsed<Mesh> {
        let start = self.start();
        self.expect_str("mesh")?;
        let axes = self.list(b"[]", |lexer| {
            let name = lexer.raw_string()?.to_owned();
            lexer.expect(b'=')?;
            Ok((name, lexer.integer()?))
        })?;
        if axes.len() > limits::MESH_AXES {
            return Err(limits::exceeded(self.span_from(start), "axes in a mesh", limits::MESH_AXES));
        }
        let mut names = HashSet::default();
        let sizes: Vec<i64> = axes.iter().map(|(_, size)| *size).collect();
        let Some(count) =
            DeviceLoop::device_count(&sizes).filter(|_| axes.iter().all(|(name, _)| names.insert(name)))
        else {
            return Err(invalid(
                self.span_from(start),
                "a mesh's axes need distinct names and positive sizes",
            ));
        };
        let mut after = *self;
        if !(after.eat(b',') && after.eat_str("device_ids=")) {
            return Ok(Mesh { axes, devices: None });
        }
        *self = after;
        self.expect(b'(')?;
        let devices = if self.peek() == b'[' { self.counted_devices()? } else { self.listed_devices()? };
        self.expect(b')')?;
        if devices.count() != count
            || devices.as_listed().is_some_and(|list| list.iter().any(|&id| id >= count))
        {
            return Err(invalid(
                self.span_from(start),
                format!("`device_ids` must be an order of {count} devices from 0"),
            ));
        }
        Ok(Mesh { axes, devices: Some(devices) })
    }

    /// axis ::= string (':' '(' integer ')' integer)?
    fn axis(&mut self, mesh: &Mesh) -> Parsed<Axis> {
        let (start, written) = (self.start(), self.raw_string()?);
        let by_name = mesh.axes.iter().position(|(name, _)| name == written);
        let Some(index) = by_name.or_else(|| written.parse().ok().filter(|&index| index < mesh.axes.len()))
        else {
            let error = invalid(self.span_from(start), format!("the mesh has no axis '{}'", brief(written)));
            return Err(error.with_suggestion(written, mesh.axes.iter().map(|(name, _)| name.as_str())));
        };
        let (name, whole) = mesh.axes[index].clone();
        if !self.eat(b':') {
            return Ok(Axis { name, index, part: None });
        }
        self.expect(b'(')?;
        let before = self.integer()?;
        self.expect(b')')?;
        let size = self.integer()?;
        if DeviceLoop::device_count(&[before, size]).is_none_or(|covered| whole % covered != 0) {
            return Err(invalid(
                self.span_from(start),
                format!("this part does not divide the axis's size, {whole}"),
            ));
        }
        Ok(Axis { name, index, part: Some((before, size)) })
    }

    /// mesh-sharding ::= (mesh | 'single_device' '[' 'device_id=' integer ']') (',' mesh-item)*
    /// mesh-item ::= '[' ('{' (axis | '?'),* '}'),* ']' | subgroup ('=' reduction? ('{' axis,* '}')?)?
    ///             | 'metadata=' sharding-metadata
    fn mesh_sharding(&mut self, start: usize) -> Parsed<Sharding> {
        let (mut named, mut metadata) = (MeshSharding::default(), Vec::new());
        if self.eat_keyword("single_device") || self.eat_keyword("maximal_mesh") {
            self.expect_str("[device_id=")?;
            named.single_device = Some(self.integer()?);
            self.expect(b']')?;
        } else {
            named.mesh = self.mesh()?;
        }
        while self.eat(b',') || self.peek() == b'[' {
            if self.eat_str("metadata=") {
                metadata = self.sharding_metadata()?;
            } else if self.peek() == b'[' {
                named.dims = Some(self.list(b"[]", |lexer| lexer.dimension_sharding(&named.mesh))?);
            } else {
                self.mesh_subgroup(&mut named)?;
            }
        }
        self.expect(b'}')?;
        if named.dims.is_some() || named.subgroups.iter().any(|(_, axes)| !axes.is_empty()) {
            named.dims.get_or_insert_default();
            named.subgroups.retain(|(_, axes)| !axes.is_empty());
        } else if named.subgroups.is_empty() && named.single_device.is_none() {
            named.subgroups.push((Subgroup::Replicated, Vec::new()));
        }
        named.subgroups.sort_by_key(|(kind, _)| std::cmp::Reverse(*kind));
        let in_dims = named.dims.iter().flatten().flat_map(|(axes, _)| axes);
        let in_subgroups = named.subgroups.iter().flat_map(|(_, axes)| axes);
        check_disjoint(&named.mesh, in_dims.chain(in_subgroups), self.span_from(start))?;
        Ok(Sharding { metadata, ..Sharding::new(Placement::Mesh(named)) })
    }

    fn dimension_sharding(&mut self, mesh: &Mesh) -> Parsed<(Vec<Axis>, bool)> {
        let items =
            self.list(b"{}", |lexer| if lexer.eat(b'?') { Ok(None) } else { lexer.axis(mesh).map(Some) })?;
        let is_open = items.contains(&None);
        Ok((items.into_iter().flatten().collect(), is_open))
    }

    fn mesh_subgroup(&mut self, named: &mut MeshSharding) -> Parsed<()> {
        let (kind, mut axes) = (self.subgroup()?, Vec::new());
        if self.cursor.eat(b'=') {
            if kind == Subgroup::Unreduced && self.peek() != b'{' {
                named.reduction =
                    Some(self.one_of(&["sum", "max", "min"], str::eq)?).filter(|&word| word != "sum");
            }
            if self.peek() == b'{' {
                axes = self.list(b"{}", |lexer| lexer.axis(&named.mesh))?;
            }
        }
        named.subgroups.push((kind, axes));
        Ok(())
    }
}

/// No part of an axis may be used twice.
fn check_disjoint<'a>(mesh: &Mesh, axes: impl Iterator<Item = &'a Axis>, span: Span) -> Parsed<()> {
    let mut parts: Vec<_> = axes.map(|axis| (axis.index, axis.bounds(mesh))).collect();
    parts.sort_unstable();
    for pair in parts.windows(2) {
        let ((axis, (before, size)), (next_axis, (next_before, _))) = (pair[0], pair[1]);
        if axis == next_axis && (next_before == before || next_before % (before * size) != 0) {
            return Err(invalid(span, format!("axis '{}' is used twice", brief(&mesh.axes[axis].0))));
        }
    }
    Ok(())
}
