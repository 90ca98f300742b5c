//! Calls as other releases of TVM than 0.10 write them, turned into those of 0.10.

use irglot_syntax::Span;
use smallvec::SmallVec;

use super::Parser;
use super::attributes::Written;
use crate::Operator;
use crate::tree::{DType, ExprId, ExprKind, Literal, Value};

pub(super) type Arguments = SmallVec<[ExprId; 8]>;

/// The operator that has taken the place of one with this name.
pub(super) fn successor(name: &str) -> Option<&'static Operator> {
    Operator::named(match name {
        "_contrib_reverse_reshape" => "contrib_reverse_reshape",
        "contrib.adaptive_avg_pool2d" => "nn.adaptive_avg_pool2d",
        "contrib.adaptive_max_pool2d" => "nn.adaptive_max_pool2d",
        "contrib.ndarray_size" => "ndarray_size",
        "image.resize" => "image.resize2d",
        "memory.invoke_tvm_op" => "vm.invoke_tvm_op",
        "memory.shape_func" => "vm.shape_func",
        "nn.contrib_conv2d_NCHWc_int8" => "nn.contrib_conv2d_NCHWc",
        _ => return None,
    })
}

/// A call that is being rewritten.
struct Upgrade<'a, 's> {
    parser: &'a mut Parser<'s>,
    args: &'a mut Arguments,
    written: &'a mut Vec<Written<'s>>,
    callee: ExprId,
}

impl<'s> Parser<'s> {
    /// Rewrites a call that is not of TVM 0.10. What would be a mere mistake there, such as a missing argument,
    /// is rewritten only in a text that may be of another release.
    pub(super) fn upgrade(&mut self, callee: ExprId, args: &mut Arguments, written: &mut Vec<Written<'s>>) {
        let Some(operator) = self.operator_of(callee) else { return };
        let is_renamed = self.lexer.cursor.slice(self.module.span(callee)) == "image.resize";
        let mut call = Upgrade { parser: self, args, written, callee };
        match (operator.name(), call.args.len()) {
            ("on_device", _) => call.on_device(),
            ("device_copy", _) => {
                call.device("src_virtual_device", "src_dev_type", None);
                call.device("dst_virtual_device", "dst_dev_type", None);
            }
            ("memory.alloc_storage", _) => {
                let id = call.take("device_id");
                call.device("virtual_device", "device_type", id.and_then(|id| id.as_int()));
            }
            ("image.resize1d", _) => call.resize(1, false),
            ("image.resize2d", _) => call.resize(2, is_renamed),
            ("image.resize3d", _) => call.resize(3, false),
            ("nn.pad", 1) if call.has("pad_value") || call.is_foreign() => {
                call.default("pad_value", Value::Number(0f32.into()));
                call.pass("pad_value", DType::FLOAT32);
            }
            ("reshape" | "contrib_reverse_reshape", _) if call.has("reverse") && call.is_foreign() => {
                call.take("reverse");
            }
            ("strided_slice", _) if !call.has("axes") && call.is_foreign() => {
                call.default("axes", Value::None);
                call.default("strides", Value::List(Vec::new()));
            }
            ("nn.batch_matmul", _) if call.written.is_empty() && call.parser.is_before(8) => {
                call.default("transpose_b", 1.into());
            }
            // The default of all releases but 0.9 and 0.10, whose front ends write it out.
            ("nn.conv2d_transpose" | "qnn.conv2d_transpose", _)
                if !call.has("kernel_layout") && call.parser.has_other_defaults() =>
            {
                call.default("kernel_layout", "IOHW".into());
            }
            ("qnn.quantize", 1) => call.pass_quantization(&["output_scale", "output_zero_point"]),
            ("qnn.dequantize", 1) => call.pass_quantization(&["input_scale", "input_zero_point"]),
            ("qnn.requantize", 1) => {
                call.pass_quantization(&[
                    "input_scale",
                    "input_zero_point",
                    "output_scale",
                    "output_zero_point",
                ]);
            }
            ("qnn.add" | "qnn.mul", 2) => call.pass_quantization(&[
                "lhs_scale",
                "lhs_zero_point",
                "rhs_scale",
                "rhs_zero_point",
                "output_scale",
                "output_zero_point",
            ]),
            ("qnn.concatenate", 1) => {
                call.pass_list("input_scales", DType::FLOAT32);
                call.pass_list("input_zero_points", DType::INT32);
                call.pass_quantization(&["output_scale", "output_zero_point"]);
            }
            ("topk", _) if !call.has("k") && call.is_foreign() => call.default("k", 1.into()),
            ("qnn.conv2d" | "qnn.dense", 2) => {
                call.pass_quantization(&[
                    "input_zero_point",
                    "kernel_zero_point",
                    "input_scale",
                    "kernel_scale",
                ]);
            }
            _ => {}
        }
    }

    /// Whether the text is known to be of a release before 0.`minor`.
    fn is_before(&mut self, minor: u32) -> bool {
        self.read_metadata();
        self.module.release().is_some_and(|release| release < minor)
    }

    fn has_other_defaults(&mut self) -> bool {
        self.read_metadata();
        self.module.has_other_defaults()
    }
}

impl Upgrade<'_, '_> {
    fn is_foreign(&mut self) -> bool {
        self.parser.read_metadata();
        self.parser.module.may_be_of_another_release()
    }

    fn has(&self, name: &str) -> bool {
        self.written.iter().any(|one| one.name == name)
    }

    fn take(&mut self, name: &str) -> Option<Value> {
        let position = self.written.iter().position(|one| one.name == name && one.value.is_some())?;
        self.written.remove(position).value
    }

    fn default(&mut self, name: &'static str, value: Value) {
        if !self.has(name) {
            self.written.push(Written {
                name,
                span: self.parser.module.span(self.callee),
                value: Some(value),
            });
        }
    }

    fn rename(&mut self, old: &str, new: &'static str) {
        self.written.iter_mut().filter(|one| one.name == old).for_each(|one| one.name = new);
    }

    /// The value of an attribute, if it is a number or a list of them, as literals.
    fn literals(&mut self, name: &str, dtype: DType) -> Option<(Vec<ExprId>, Span)> {
        let Written { value, span, .. } = self.written.iter().find(|one| one.name == name)?;
        let (value, span) = (value.as_ref()?, *span);
        let literal = |value: &Value| match value {
            Value::Number(number) if dtype.is_float() => {
                Some(Literal::float(number.to_f64(), dtype).rounded())
            }
            _ => i32::try_from(value.as_int()?).ok().map(Literal::from),
        };
        let literals: Vec<Literal> = value
            .as_list()
            .unwrap_or(std::slice::from_ref(value))
            .iter()
            .map(literal)
            .collect::<Option<_>>()?;
        self.take(name);
        Some((
            literals
                .into_iter()
                .map(|it| self.parser.module.add_spanned(ExprKind::Literal(it), span))
                .collect(),
            span,
        ))
    }

    /// Makes a number the next argument. Any other value stays, and is refused as an unknown attribute.
    fn pass(&mut self, name: &str, dtype: DType) {
        if let Some((literals, _)) = self.literals(name, dtype) {
            self.args.extend(literals);
        }
    }

    fn pass_list(&mut self, name: &str, dtype: DType) {
        if let Some((literals, span)) = self.literals(name, dtype) {
            self.args.push(self.parser.module.add_spanned(ExprKind::Tuple(literals.into()), span));
        }
    }

    /// In 0.6, scales and zero points were attributes.
    fn pass_quantization(&mut self, names: &[&str]) {
        for name in names {
            self.pass(name, if name.ends_with("scale") { DType::FLOAT32 } else { DType::INT32 });
        }
    }

    /// Up to 0.8 a device was just the number of its type.
    fn device(&mut self, name: &'static str, old_name: &str, id: Option<i64>) {
        let is_number =
            |one: &Written| one.name == old_name && one.value.as_ref().and_then(Value::as_int).is_some();
        if self.written.iter().any(is_number)
            && let Some(device_type) = self.take(old_name).and_then(|value| value.as_int())
        {
            let node = self.parser.module.metadata.device_node(device_type, id.unwrap_or(-1));
            self.default(name, Value::Meta(node));
        }
    }

    fn on_device(&mut self) {
        self.device("virtual_device", "device_type", None);
        self.rename("is_fixed", "constrain_result");
    }

    fn resize(&mut self, spatial: usize, is_renamed: bool) {
        if !is_renamed && (self.has("roi") || !self.is_foreign()) {
            return;
        }
        // The region came after 0.8, and only one mode reads it.
        self.default("roi", Value::List(vec![Value::Number(0f32.into()); 2 * spatial]));
        self.rename("bicubic_alpha", "cubic_alpha");
        self.rename("bicubic_exclude", "cubic_exclude");
        for one in self.written.iter_mut().filter(|one| one.name == "method") {
            match one.value.as_ref().and_then(Value::as_str) {
                Some("bilinear" | "trilinear" | "BILINEAR") => one.value = Some("linear".into()),
                Some("bicubic") => one.value = Some("cubic".into()),
                Some("NEAREST_NEIGHBOR") => one.value = Some("nearest_neighbor".into()),
                _ => {}
            }
        }
        if is_renamed {
            // 0.6 has a flag, which is set by default, in place of the mode. Nearest meant down but for corners.
            let aligns = self.take("align_corners").map(|flag| flag.as_int() != Some(0));
            if let Some(aligns) = aligns.or(self.parser.is_before(7).then_some(true)) {
                self.default(
                    "coordinate_transformation_mode",
                    if aligns { "align_corners" } else { "asymmetric" }.into(),
                );
            }
            self.default("rounding_method", "".into());
        }
    }
}
