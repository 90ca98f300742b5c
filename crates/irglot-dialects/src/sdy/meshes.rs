//! Meshes, and references to their axes.

use std::collections::HashSet;
use std::fmt;

use irglot_ir::{Attr, Attrs, Op};
use irglot_mlir::engine::{Hooks, Parameters, ensure};
use irglot_mlir::{Result, Verifier};
use smallvec::SmallVec;

use super::list;
use crate::common::shaped::is_permutation;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attribute("mesh").verify(verify_mesh).synonym(|mesh| {
        // Devices that are in order go without saying.
        let is_implied = mesh.has("axes") && mesh.list("device_ids").filter_map(Attr::as_i64).is_sorted();
        mesh.context()
            .dialect_attr("sdy.mesh", [mesh.get("axes"), mesh.get("device_ids").filter(|_| !is_implied)])
    });
    hooks.attribute("mesh_axis").verify(|axis| {
        ensure!(axis, axis.i64("size") > Some(0), "needs a positive size");
        Ok(())
    });
}

fn verify_mesh(mesh: &Parameters<'_>) -> Result {
    let (mut names, mut devices) = (HashSet::new(), 1_i64);
    for (name, size) in mesh.list("axes").map(name_and_size) {
        ensure!(mesh, names.insert(name), "has the axis \"{name}\" twice");
        devices = devices.saturating_mul(size);
    }
    let ids: Vec<i64> = mesh.list("device_ids").filter_map(Attr::as_i64).collect();
    if names.is_empty() {
        ensure!(
            mesh,
            ids.len() <= 1 && ids.iter().all(|&id| id >= 0),
            "has no axes, so it can name one device at most"
        );
    } else if !ids.is_empty() {
        ensure!(
            mesh,
            is_permutation(&ids, ids.len()) && ids.len() as i64 == devices,
            "needs each of its {devices} devices once in `device_ids`"
        );
    }
    Ok(())
}

fn name_and_size(axis: Attr<'_>) -> (&str, i64) {
    let name = axis.parameter(0).and_then(Attr::as_str).unwrap_or_default();
    (name, axis.parameter(1).and_then(Attr::as_i64).unwrap_or(1))
}

/// An axis of a mesh, or a part of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Axis<'m> {
    position: usize,
    /// The product of the sizes of the parts before this one.
    pub before: i64,
    pub size: i64,
    whole: i64,
    pub name: &'m str,
}

pub(super) type Axes<'m> = SmallVec<[Axis<'m>; 4]>;

impl Axis<'_> {
    fn end(self) -> i64 {
        self.before.saturating_mul(self.size)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self == other
            || (self.position == other.position && self.before < other.end() && other.before < self.end())
    }

    fn is_followed_by(self, next: Self) -> bool {
        self.position == next.position && self.end() == next.before && self != next
    }

    /// What is left without the part `suffix` at its end.
    pub fn without(self, suffix: Self) -> Option<Option<Self>> {
        let is_suffix =
            self.position == suffix.position && self.end() == suffix.end() && self.before <= suffix.before;
        let rest = Self { size: suffix.before / self.before, ..self };
        is_suffix.then_some((rest.size > 1).then_some(rest))
    }
}

impl fmt::Display for Axis<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.name)?;
        if self.size == self.whole { Ok(()) } else { write!(f, ":({}){}", self.before, self.size) }
    }
}

/// Appends axes, and joins the parts that follow each other.
pub(super) fn append<'m>(axes: &mut Axes<'m>, more: impl IntoIterator<Item = Axis<'m>>) {
    for axis in more {
        match axes.last_mut().filter(|last| last.is_followed_by(axis)) {
            Some(last) => last.size = last.size.saturating_mul(axis.size),
            None => axes.push(axis),
        }
    }
}

/// The number of pieces that these axes cut a dimension into.
pub(super) fn pieces<'m>(axes: impl IntoIterator<Item = Axis<'m>>) -> i64 {
    axes.into_iter().fold(1, |all, axis| all.saturating_mul(axis.size))
}

/// The mesh of a sharding that is on `user`.
#[derive(Clone, Copy)]
pub(super) struct Mesh<'a, 'm> {
    pub attr: Attr<'m>,
    pub user: Op<'m>,
    pub verifier: &'a Verifier<'m>,
}

impl<'a, 'm> Mesh<'a, 'm> {
    /// Gives `None` if the mesh cannot be known.
    pub fn of(sharding: Attr<'m>, user: Op<'m>, verifier: &'a Verifier<'m>) -> Result<Option<Self>> {
        let Some(mut attr) = sharding.parameter(0) else { return Ok(None) };
        if !attr.is("sdy.mesh") {
            let Some(target) = verifier.resolve_symbol(user, attr)? else { return Ok(None) };
            let mesh = target.attr("mesh").filter(|_| target.name() == "sdy.mesh");
            attr = mesh.ok_or_else(|| {
                verifier.error(user, format_args!("needs a mesh, not a `{}`", target.name()))
            })?;
        }
        Ok(Some(Self { attr, user, verifier }))
    }

    pub fn error(&self, fault: impl fmt::Display) -> irglot_syntax::Diagnostic {
        self.verifier.error(self.user, fault)
    }

    /// Whether it is one device.
    pub fn is_maximal(self) -> bool {
        list(self.attr, 0).is_empty() && !list(self.attr, 1).is_empty()
    }

    pub fn is_empty(self) -> bool {
        list(self.attr, 0).is_empty() && list(self.attr, 1).is_empty()
    }

    pub fn find(self, name: &'m str) -> Result<Axis<'m>> {
        let found = list(self.attr, 0).map(name_and_size).enumerate().find(|(_, axis)| axis.0 == name);
        let (position, (_, size)) = found
            .ok_or_else(|| self.error(format_args!("uses the axis \"{name}\", which its mesh lacks")))?;
        Ok(Axis { position, before: 1, size, whole: size, name })
    }

    fn axis(self, reference: Attr<'m>) -> Result<Axis<'m>> {
        let whole = self.find(reference.parameter(0).and_then(Attr::as_str).unwrap_or_default())?;
        let Some(part) = reference.parameter(1) else { return Ok(whole) };
        let [before, size] = [0, 1].map(|index| part.parameter(index).and_then(Attr::as_i64).unwrap_or(0));
        let axis = Axis { before, size, ..whole };
        let is_part = before >= 1 && size > 1 && size < whole.size && whole.size % axis.end() == 0;
        ensure!(
            self,
            is_part,
            "uses ({before}){size}, which is no proper part of the axis {whole} of size {}",
            whole.size
        );
        Ok(axis)
    }

    /// Looks up a list of references.
    pub fn axes(self, references: Attrs<'m>) -> Result<Axes<'m>> {
        let axes: Axes<'m> = references.map(|reference| self.axis(reference)).collect::<Result<_>>()?;
        for pair in axes.windows(2) {
            ensure!(
                self,
                !pair[0].is_followed_by(pair[1]),
                "must write {} and {} as one axis",
                pair[0],
                pair[1]
            );
        }
        Ok(axes)
    }

    /// Like [`Self::axes`], for a set of them.
    pub fn sorted_axes(self, references: Attrs<'m>) -> Result<Axes<'m>> {
        let axes = self.axes(references)?;
        ensure!(self, axes.is_sorted(), "needs a set of axes in the order of its mesh");
        Ok(axes)
    }

    pub fn verify_disjoint(self, axes: impl IntoIterator<Item = Axis<'m>>) -> Result {
        let mut axes: Axes<'m> = axes.into_iter().collect();
        axes.sort_unstable();
        for pair in axes.windows(2) {
            ensure!(self, !pair[0].overlaps(pair[1]), "uses both {} and {}, which overlap", pair[0], pair[1]);
        }
        Ok(())
    }
}
