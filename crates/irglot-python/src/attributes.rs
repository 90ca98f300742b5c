//! Attributes as plain Python values.

use irglot::ir::{Attr, AttrKind, Type};
use irglot_syntax::{Float, Integer, with_stack};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt};

use crate::ir::Shared;
use crate::{Object, constants};

pub fn dictionary<'py, 'c>(
    python: Python<'py>,
    document: &Shared,
    entries: impl Iterator<Item = (impl AsRef<str>, Attr<'c>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dictionary = PyDict::new(python);
    for (name, attr) in entries {
        dictionary.set_item(name.as_ref(), with_stack(|| value(python, document, attr))?)?;
    }
    Ok(dictionary)
}

/// What has no plain counterpart, such as an affine map, is given as its text.
pub fn value<'py>(python: Python<'py>, document: &Shared, attr: Attr<'_>) -> PyResult<Object<'py>> {
    if let Some(truth) = attr.as_bool().or(attr.is_unit().then_some(true)) {
        return truth.into_bound_py_any(python);
    }
    if let Some(text) = attr.as_str() {
        return text.into_bound_py_any(python);
    }
    if let Some(array) = constants::array(python, document, attr)? {
        return Ok(array);
    }
    let context = attr.context();
    match attr.kind() {
        AttrKind::Integer { value, .. } => integer(python, value),
        AttrKind::Float { value, .. } => value.to_f64().into_bound_py_any(python),
        AttrKind::String { bytes, .. } => Ok(PyBytes::new(python, bytes).into_any()),
        AttrKind::Type(ty) => document.ty(context.ty(*ty)).into_bound_py_any(python),
        AttrKind::DenseArray { element, words } => numbers(python, context.ty(*element), words),
        AttrKind::Array(items) => {
            let items = context.attrs(items).map(|item| with_stack(|| value(python, document, item)));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(python)
        }
        AttrKind::Dictionary(_) => {
            Ok(dictionary(python, document, attr.as_dictionary().into_iter().flatten())?.into_any())
        }
        _ => match document.attr_fields(attr).as_deref() {
            None | Some([]) => document.attr_text(attr).into_bound_py_any(python),
            // A wrapper, such as `#stablehlo<precision HIGH>`.
            Some(&[("value", only)]) => with_stack(|| value(python, document, only)),
            Some(fields) => {
                let fields = fields.iter().map(|&(name, field)| (snake_case(name), field));
                Ok(dictionary(python, document, fields)?.into_any())
            }
        },
    }
}

/// Definitions keep the names of ODS, which mixes styles.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lowercase = false;
    for character in name.chars() {
        if follows_lowercase && character.is_ascii_uppercase() {
            snake.push('_');
        }
        follows_lowercase = character.is_ascii_lowercase();
        snake.push(character.to_ascii_lowercase());
    }
    snake
}

/// The elements of an `array<…>`, whose floats are stored as their bits.
fn numbers<'py>(python: Python<'py>, element: Type<'_>, words: &[i64]) -> PyResult<Object<'py>> {
    match (element.as_float(), element.bit_width()) {
        (Some(format), _) => {
            let float = |&word: &i64| Float::from_bits(format, word.cast_unsigned().into()).to_f64();
            words.iter().map(float).collect::<Vec<_>>().into_bound_py_any(python)
        }
        (_, Some(1)) => words.iter().map(|&word| word != 0).collect::<Vec<_>>().into_bound_py_any(python),
        _ => words.into_bound_py_any(python),
    }
}

pub fn integer<'py>(python: Python<'py>, value: &Integer) -> PyResult<Object<'py>> {
    match value.to_i64() {
        Some(small) => small.into_bound_py_any(python),
        // Python limits the length of decimal text, but not of hex.
        None => python.get_type::<PyInt>().call1((value.to_big().to_str_radix(16), 16)),
    }
}
