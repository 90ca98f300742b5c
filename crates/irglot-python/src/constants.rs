//! Constants as NumPy arrays.

use std::borrow::Cow;

use irglot::ir::{Attr, AttrKind, Dense, Elements, Type};
use irglot_syntax::FloatFormat;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::Object;
use crate::attributes::integer;
use crate::ir::Shared;

/// A read-only array, if this is a constant and its values are in the text.
pub fn array<'py>(python: Python<'py>, document: &Shared, attr: Attr<'_>) -> PyResult<Option<Object<'py>>> {
    let dense = match attr.kind() {
        AttrKind::Resource { ty, key } => {
            let (ty, key) = (attr.context().ty(*ty), attr.context().name(*key));
            python.detach(|| resource(document, ty, key))
        }
        _ => attr.as_dense(),
    };
    let Some(dense) = dense.filter(|dense| !matches!(dense.elements(), Elements::Elided)) else {
        return Ok(None);
    };

    let numpy = python.import("numpy")?;
    let flat = if let Elements::Strings(strings) = dense.elements() {
        let strings: Vec<_> = strings.iter().map(|bytes| PyBytes::new(python, bytes)).collect();
        numpy.call_method1("array", (strings, "object"))?
    } else if let Some((bytes, dtype)) = python.detach(|| buffer(dense)) {
        numpy.call_method1("frombuffer", (PyBytes::new(python, &bytes), dtype))?
    } else if let Some(integers) = dense.integers().filter(|_| !is_complex(dense)) {
        let integers = integers.map(|value| integer(python, &value)).collect::<PyResult<Vec<_>>>()?;
        numpy.call_method1("array", (integers, "object"))?
    } else {
        return Ok(None);
    };
    let shape = dense.ty().shape().unwrap_or_default();
    let stored = flat.call_method1("reshape", (if dense.is_splat() { &[] } else { shape },));
    match stored.and_then(|stored| numpy.call_method1("broadcast_to", (stored, shape))) {
        // NumPy limits the number of dimensions and of elements.
        Err(error) if error.is_instance_of::<PyValueError>(python) => Ok(None),
        array => array.map(Some),
    }
}

/// The constant that a `dense_resource` stands for, if its blob is there and of the right size.
fn resource<'c>(document: &Shared, ty: Type<'c>, key: &str) -> Option<Dense<'c>> {
    const ALIGNMENT_BYTES: usize = 4;
    let digits = document.resource_text(key)?.strip_prefix("\"0x")?.strip_suffix('"')?;
    let bytes = const_hex::decode(digits.get(2 * ALIGNMENT_BYTES..)?).ok()?;
    let element_bytes = ty.element_or_self().storage_bytes()?;
    let size = ty
        .shape()?
        .iter()
        .try_fold(element_bytes, |size, &dimension| size.checked_mul(dimension.try_into().ok()?))?;
    (bytes.len() == size).then(|| ty.context().dense_attr(ty, Elements::Bytes(bytes.into())))?.as_dense()
}

fn is_complex(dense: Dense<'_>) -> bool {
    dense.ty().element_or_self().as_complex().is_some()
}

/// The stored numbers as bytes that NumPy reads, and its name for their type. One that it lacks is widened.
fn buffer(dense: Dense<'_>) -> Option<(Cow<'_, [u8]>, String)> {
    let element = dense.ty().element_or_self();
    let scalar = element.as_complex().unwrap_or(element);
    let floats = || Some(dense.floats()?.map(|float| float.to_f64()));
    let (kind, size, bytes) = match (scalar.as_float(), scalar.integer_range()) {
        (Some(format @ (FloatFormat::F32 | FloatFormat::F64)), _) => ('f', format.width() / 8, dense.bytes()),
        (Some(FloatFormat::F16), _) if !is_complex(dense) => ('f', 2, dense.bytes()),
        (Some(format), _) if format.width() < 32 => {
            ('f', 4, floats()?.flat_map(|float| (float as f32).to_le_bytes()).collect())
        }
        (Some(_), _) => ('f', 8, floats()?.flat_map(f64::to_le_bytes).collect()),
        _ if is_complex(dense) => return None,
        (_, Some((1, _))) => ('b', 1, dense.bytes()),
        (_, Some((width @ (8 | 16 | 32 | 64), is_signed))) => {
            (if is_signed { 'i' } else { 'u' }, width / 8, dense.bytes())
        }
        (_, Some((..8, _))) => ('i', 1, dense.integers()?.map(|it| it.to_i64().unwrap_or(0) as u8).collect()),
        (_, Some((..64, _))) => {
            ('i', 8, dense.integers()?.flat_map(|it| it.to_i64().unwrap_or(0).to_le_bytes()).collect())
        }
        _ => return None,
    };
    Some((bytes, if is_complex(dense) { format!("<c{}", 2 * size) } else { format!("<{kind}{size}") }))
}
