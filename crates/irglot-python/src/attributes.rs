//! Attributes as plain Python values.

use irglot::ir::{Attr, AttrKind, Dense, Elements, Type};
use irglot_syntax::{FloatFormat, Integer, with_stack};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt};

use crate::ir::Shared;

type Object<'py> = Bound<'py, PyAny>;

pub fn dictionary<'py, 'c>(
    python: Python<'py>,
    document: &Shared,
    entries: impl Iterator<Item = (&'c str, Attr<'c>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dictionary = PyDict::new(python);
    for (name, attr) in entries {
        dictionary.set_item(name, with_stack(|| value(python, document, attr))?)?;
    }
    Ok(dictionary)
}

/// What has no plain counterpart, such as an affine map, is given as its text.
fn value<'py>(python: Python<'py>, document: &Shared, attr: Attr<'_>) -> PyResult<Object<'py>> {
    if let Some(truth) = attr.as_bool().or(attr.is_unit().then_some(true)) {
        return truth.into_bound_py_any(python);
    }
    if let Some(text) = attr.as_str() {
        return text.into_bound_py_any(python);
    }
    if let Some(integers) = attr.as_i64s() {
        return integers.into_bound_py_any(python);
    }
    if let Some(array) = attr.as_dense().map(|dense| array(python, dense)).transpose()?.flatten() {
        return Ok(array);
    }
    let context = attr.context();
    match attr.kind() {
        AttrKind::Integer { value, .. } => integer(python, value),
        AttrKind::Float { value, .. } => value.to_f64().into_bound_py_any(python),
        AttrKind::String { bytes, .. } => Ok(PyBytes::new(python, bytes).into_any()),
        AttrKind::Type(ty) => document.ty(context.ty(*ty)).into_bound_py_any(python),
        AttrKind::Array(items) => {
            let items = context.attrs(items).map(|item| with_stack(|| value(python, document, item)));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(python)
        }
        AttrKind::Dictionary(_) => {
            Ok(dictionary(python, document, attr.as_dictionary().into_iter().flatten())?.into_any())
        }
        _ => document.attr_text(attr).into_bound_py_any(python),
    }
}

fn integer<'py>(python: Python<'py>, value: &Integer) -> PyResult<Object<'py>> {
    match value.to_i64() {
        Some(small) => small.into_bound_py_any(python),
        // Python limits the length of decimal text, but not of hex.
        None => python.get_type::<PyInt>().call1((value.to_big().to_str_radix(16), 16)),
    }
}

/// NumPy's name for a type whose stored bytes it reads as they are.
fn dtype(element: Type<'_>) -> Option<String> {
    let kind = match (element.as_complex().unwrap_or(element).as_float(), element.integer_range()) {
        (Some(FloatFormat::F32 | FloatFormat::F64), _) if element.as_complex().is_some() => 'c',
        (Some(FloatFormat::F16 | FloatFormat::F32 | FloatFormat::F64), _) if element.is_float() => 'f',
        (_, Some((1, _))) => 'b',
        (_, Some((8 | 16 | 32 | 64, true))) => 'i',
        (_, Some((8 | 16 | 32 | 64, false))) => 'u',
        _ => return None,
    };
    Some(format!("<{kind}{}", element.storage_bytes()?))
}

/// A read-only array, unless the values are elided. A type that NumPy lacks is widened.
fn array<'py>(python: Python<'py>, dense: Dense<'_>) -> PyResult<Option<Object<'py>>> {
    let (numpy, element) = (python.import("numpy")?, dense.ty().element_or_self());
    let flat = match (dense.elements(), dtype(element)) {
        (Elements::Elided, _) => return Ok(None),
        (Elements::Strings(strings), _) => {
            let strings: Vec<_> = strings.iter().map(|bytes| PyBytes::new(python, bytes)).collect();
            numpy.call_method1("array", (strings, "object"))?
        }
        (_, Some(dtype)) => {
            numpy.call_method1("frombuffer", (PyBytes::new(python, &dense.bytes()), dtype))?
        }
        _ if element.as_complex().is_some() => return Ok(None),
        _ => match (dense.floats(), dense.integers()) {
            (Some(floats), _) => {
                let dtype = if element.bit_width() < Some(32) { "float32" } else { "float64" };
                numpy
                    .call_method1("array", (floats.map(|float| float.to_f64()).collect::<Vec<_>>(), dtype))?
            }
            (_, integers) => {
                let integers = integers.into_iter().flatten().map(|value| integer(python, &value));
                let dtype = if element.bit_width() < Some(64) { "int64" } else { "object" };
                numpy.call_method1("array", (integers.collect::<PyResult<Vec<_>>>()?, dtype))?
            }
        },
    };
    let shape = dense.ty().shape().unwrap_or_default();
    let stored = flat.call_method1("reshape", (if dense.is_splat() { &[] } else { shape },))?;
    numpy.call_method1("broadcast_to", (stored, shape)).map(Some)
}
