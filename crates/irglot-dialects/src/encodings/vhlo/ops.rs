//! Makes StableHLO's ops of VHLO's, which spell out every default and have no structured attributes.
//!
//! A later version of an op only adds attributes or drops one, so all versions are converted alike.

use irglot_ir::{Attr, AttrKind, Context};
use irglot_mlir::bytecode::Stored;
use irglot_mlir::engine::{Env, Parameter};
use irglot_mlir::{NamedAttrs, OpState};

use super::NEWEST;
use crate::encodings::stablehlo::{ALGORITHM, CONVOLUTION, DOT, Fields, GATHER, SCATTER};

type Outcome = Result<(), String>;

/// A splat stands for a list no longer than this, which is far above any rank.
const LONGEST_SPLAT: u64 = 1024;

/// The ops that have a second version.
const REVISED: &str = "all_gather all_reduce all_to_all cbrt collective_broadcast composite cosine custom_call \
    dot_general dynamic_conv dynamic_gather exponential exponential_minus_one gather log log_plus_one logistic recv \
    rsqrt scatter send sine sqrt tan tanh";

/// The attributes of `dot_general` that become those of [`ALGORITHM`].
const ALGORITHM_PARTS: [&str; 7] = [
    "lhs_precision_type",
    "rhs_precision_type",
    "accumulation_type",
    "lhs_component_count",
    "rhs_component_count",
    "num_primitive_operations",
    "allow_imprecise_accumulation",
];

pub(super) fn convert<'c>(env: Env<'c>, state: &mut OpState<'c>, parent: &str) -> Outcome {
    let unknown = || format!("VHLO up to {NEWEST} has no such op");
    let (name, version) = state.name().trim_start_matches("vhlo.").rsplit_once("_v").ok_or_else(unknown)?;
    let is_of_func = matches!(name, "func" | "call") || (name == "return" && parent == "func.func");
    let full_name = format!("{}.{name}", if is_of_func { "func" } else { "stablehlo" });
    let is_revised = || REVISED.split(' ').any(|revised| revised == name);
    if !(version == "1" || (version == "2" && is_revised())) || !env.may_have_op(&full_name) {
        return Err(unknown());
    }
    state.rename(&full_name);
    Attributes { env, all: &mut state.attributes }.convert(name)
}

/// The reference to the symbol that a string names.
pub(super) fn symbol(name: Attr<'_>) -> Attr<'_> {
    name.as_str().map_or(name, |text| name.context().symbol_attr(text))
}

fn is_empty(attr: Attr<'_>) -> bool {
    match attr.kind() {
        AttrKind::String { bytes, .. } => bytes.is_empty(),
        AttrKind::Array(members) => members.is_empty(),
        AttrKind::Dictionary(entries) => entries.is_empty(),
        _ => attr.as_dense().is_some_and(|dense| dense.count() == 0),
    }
}

/// Whether it is this number or case, or a splat of that.
fn is(value: i64) -> impl Fn(Attr<'_>) -> bool {
    move |attr| match attr.as_dense() {
        Some(dense) => {
            dense.is_splat()
                && dense.integers().is_some_and(|mut all| all.all(|it| it.to_i64() == Some(value)))
        }
        None => attr.parameter(0).unwrap_or(attr).as_i64() == Some(value),
    }
}

fn is_default_accuracy(attr: Attr<'_>) -> bool {
    let is_zero = |part: Attr<'_>| part.as_float().map_or_else(|| is(0)(part), |float| float.to_f64() == 0.0);
    (0..4).all(|index| attr.parameter(index).is_some_and(is_zero))
}

/// The dense array with the elements of a tensor.
fn as_array(attr: Attr<'_>) -> Option<Attr<'_>> {
    let dense = attr.as_dense().filter(|dense| !dense.is_splat() || dense.count() <= LONGEST_SPLAT)?;
    let width = if dense.ty().element()?.is_signless(1) { 1 } else { 64 };
    Some(attr.context().dense_array_attr(width, &dense.to_i64s()?))
}

struct Attributes<'a, 'c> {
    env: Env<'c>,
    all: &'a mut NamedAttrs<'c>,
}

impl<'c> Attributes<'_, 'c> {
    fn convert(&mut self, op: &str) -> Outcome {
        self.drop_defaults(op);
        self.arrays(match op {
            "broadcast" => &["broadcast_sizes"],
            "broadcast_in_dim" => &["broadcast_dimensions"],
            "convolution" | "dynamic_conv" => {
                &["window_strides", "lhs_dilation", "rhs_dilation", "window_reversal"]
            }
            "dynamic_broadcast_in_dim" => {
                &["broadcast_dimensions", "known_expanding_dimensions", "known_nonexpanding_dimensions"]
            }
            "dynamic_slice" | "gather" => &["slice_sizes"],
            "fft" => &["fft_length"],
            "map" | "reduce" | "reverse" => &["dimensions"],
            "pad" => &["edge_padding_low", "edge_padding_high", "interior_padding"],
            "reduce_window" => &["window_dimensions", "window_strides", "base_dilations", "window_dilations"],
            "select_and_scatter" => &["window_dimensions", "window_strides"],
            "slice" => &["start_indices", "limit_indices", "strides"],
            "transpose" => &["permutation"],
            _ => &[],
        })?;
        match op {
            "all_gather"
            | "all_reduce"
            | "all_to_all"
            | "collective_broadcast"
            | "collective_permute"
            | "collective_reduce"
            | "reduce_scatter" => self.collective()?,
            "recv" | "send" => self.channel()?,
            "call" => self.change("callee", symbol),
            "composite" => self.change("decomposition", symbol),
            "custom_call" => self.change("called_computations", |names| {
                names.as_array().map_or(names, |all| names.context().array_attr(all.map(symbol)))
            }),
            "convolution" | "dynamic_conv" => {
                self.gather("dimension_numbers", "stablehlo.conv", CONVOLUTION)?
            }
            "dot_general" => {
                self.gather("dot_dimension_numbers", "stablehlo.dot", DOT)?;
                self.algorithm()?;
            }
            "dynamic_gather" | "gather" => self.gather("dimension_numbers", "stablehlo.gather", GATHER)?,
            "scatter" => self.gather("scatter_dimension_numbers", "stablehlo.scatter", SCATTER)?,
            _ => {}
        }
        Ok(())
    }

    fn drop_defaults(&mut self, op: &str) {
        let has_default_precision = |attr: Attr<'_>| attr.as_array().is_some_and(|mut all| all.all(is(0)));
        match op {
            "cholesky" => self.drop_if(&["lower"], is(0)),
            "compare" => self.drop_if(&["compare_type"], is(0)),
            "composite" => {
                self.drop_if(&["version"], is(0));
                self.drop_if(&["composite_attributes"], is_empty);
            }
            "convolution" | "dynamic_conv" => {
                self.drop_if(&["window_strides", "lhs_dilation", "rhs_dilation"], is(1));
                self.drop_if(&["window_reversal"], is(0));
                self.drop_if(&["padding"], |padding| op == "dynamic_conv" || is(0)(padding));
                self.drop_if(&["precision_config"], has_default_precision);
            }
            "custom_call" => {
                self.drop_if(&["has_side_effect"], is(0));
                self.drop_if(&["api_version"], is(1));
                let lists =
                    ["backend_config", "called_computations", "output_operand_aliases", "result_tilings"];
                self.drop_if(&lists, is_empty);
                let layouts = ["operand_layouts", "result_layouts"];
                let has_none = layouts.iter().all(|name| self.all.get(name).is_some_and(is_empty));
                self.drop_if(&layouts, |_| has_none);
            }
            "dot" | "dot_general" => self.drop_if(&["precision_config"], has_default_precision),
            "dynamic_broadcast_in_dim" => {
                self.drop_if(&["known_expanding_dimensions", "known_nonexpanding_dimensions"], is_empty);
            }
            "dynamic_gather" | "gather" | "scatter" => {
                self.drop_if(&["indices_are_sorted", "unique_indices"], is(0))
            }
            "func" => self.drop_if(&["sym_visibility", "arg_attrs", "res_attrs"], is_empty),
            "infeed" => self.drop_if(&["infeed_config", "layout"], is_empty),
            "outfeed" => self.drop_if(&["outfeed_config"], is_empty),
            "recv" | "send" => {
                self.drop_if(&["is_host_transfer"], is(0));
                self.drop_if(&["source_target_pairs"], is_empty);
            }
            "reduce_window" | "select_and_scatter" => {
                self.drop_if(&["window_strides", "base_dilations", "window_dilations"], is(1));
                self.drop_if(&["padding"], is(0));
            }
            "sort" => {
                self.drop_if(&["dimension"], is(-1));
                self.drop_if(&["is_stable"], is(0));
            }
            _ => self.drop_if(&["result_accuracy"], is_default_accuracy),
        }
    }

    fn context(&self) -> &'c Context {
        self.env.context()
    }

    fn drop_if(&mut self, names: &[&str], is_default: impl Fn(Attr<'_>) -> bool) {
        self.all.retain(|name, value| !(names.contains(&name) && is_default(value)));
    }

    fn change(&mut self, name: &str, change: impl FnOnce(Attr<'c>) -> Attr<'c>) {
        if let Some(value) = self.all.get(name) {
            self.all.set(name, change(value));
        }
    }

    fn arrays(&mut self, names: &[&str]) -> Outcome {
        for name in names {
            if let Some(value) = self.all.get(name) {
                self.all.set(
                    name,
                    as_array(value).ok_or_else(|| format!("its `{name}` is no list of integers"))?,
                );
            }
        }
        Ok(())
    }

    fn build(
        &mut self,
        name: &str,
        attribute: &'static str,
        parameters: &[(&str, Parameter<'c>)],
    ) -> Outcome {
        let built = self.env.build_attr(attribute, parameters).map_err(|error| error.message().to_owned())?;
        self.all.set(name, built.ok_or_else(|| format!("the definition of `#{attribute}` does not fit it"))?);
        Ok(())
    }

    /// Moves the attributes that have the names of `fields` into one.
    fn gather(&mut self, name: &str, attribute: &'static str, fields: Fields) -> Outcome {
        let mut parameters = Vec::new();
        for &(field, stored) in fields {
            if matches!(stored, Stored::Dimensions) {
                self.arrays(&[field])?;
            }
            parameters.push((field, self.all.remove(field).into()));
        }
        self.build(name, attribute, &parameters)
    }

    /// Without an algorithm, each of its parts is the type `none`.
    fn algorithm(&mut self) -> Outcome {
        let none = self.context().type_attr(self.context().none_type());
        let parts = ALGORITHM_PARTS.map(|name| self.all.remove(name).filter(|&part| part != none));
        if parts.iter().all(Option::is_none) {
            return Ok(());
        }
        let parameters: Vec<_> =
            ALGORITHM.iter().zip(parts).map(|(&(name, _), part)| (name, part.into())).collect();
        self.build("algorithm", "stablehlo.dot_algorithm", &parameters)
    }

    fn channel(&mut self) -> Outcome {
        let (handle, kind) = (self.all.remove("channel_id"), self.all.remove("channel_type"));
        let kind = kind.map_or(Parameter::Integer(0), Parameter::Attr);
        self.build("channel_handle", "stablehlo.channel_handle", &[("handle", handle.into()), ("type", kind)])
    }

    fn collective(&mut self) -> Outcome {
        let flags = ["use_global_device_ids", "has_dynamic_root"];
        self.drop_if(&["channel_id", flags[0], flags[1]], is(0));
        flags.iter().for_each(|flag| self.change(flag, |value| value.context().unit_attr()));
        if self.all.get("channel_id").is_some() { self.channel() } else { Ok(()) }
    }
}
