//! Constants of shaped types, and dense arrays.

use irglot_ir::{Attr, AttrKind, Dense, Elements, Type};
use irglot_syntax::{Float, Integer};

use super::Printer;
use crate::Release;

/// A constant with more elements is printed in hex.
const MOST_LISTED: u64 = 100;

/// A constant with more elements is left out when that is asked for.
const MOST_KEPT: u64 = 16;

impl<'m> Printer<'m> {
    /// Prints a dense, sparse or resource constant, without its type.
    pub(super) fn constant(&mut self, attr: Attr<'m>) -> &mut Self {
        let context = self.context;
        let is_large = |dense: Dense<'_>| dense.count() > MOST_KEPT && !dense.is_splat();
        let is_elided = |dense: Dense<'_>| {
            matches!(dense.elements(), Elements::Elided) || (self.options.elide_constants && is_large(dense))
        };
        let parts = match *attr.kind() {
            _ if self.aliases.is_collecting() => return self,
            AttrKind::Resource { key, .. } => {
                self.resource_keys.push(key);
                return self.write("dense_resource<").keyword_or_string(context.name(key)).write(">");
            }
            AttrKind::Sparse { indices, values, .. } => {
                [context.attr(indices).as_dense(), context.attr(values).as_dense()]
            }
            _ => [None, attr.as_dense()],
        };
        match parts {
            _ if parts.into_iter().flatten().any(is_elided) => self.write("dense_resource<__elided__>"),
            [Some(indices), _] if indices.count() == 0 => self.write("sparse<>"),
            [Some(indices), Some(values)] => {
                self.write("sparse<").listed_elements(indices).write(", ").elements(values).write(">")
            }
            [None, Some(dense)] => self.write("dense<").elements(dense).write(">"),
            _ => self,
        }
    }

    fn elements(&mut self, dense: Dense<'m>) -> &mut Self {
        if dense.count() <= MOST_LISTED
            || dense.is_splat()
            || matches!(dense.elements(), Elements::Strings(_))
        {
            return self.listed_elements(dense);
        }
        let is_packed =
            dense.ty().element_or_self().bit_width() == Some(1) && self.registry.release() <= Release::TODAY;
        self.write("\"0x");
        match dense.elements() {
            Elements::Hex(digits) => {
                self.out.extend(digits.text().bytes().map(|digit| digit.to_ascii_uppercase()))
            }
            _ if is_packed => {
                let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit & 1);
                self.write(&const_hex::encode_upper(dense.bytes().chunks(8).map(pack).collect::<Vec<u8>>()));
            }
            _ => _ = self.write(&const_hex::encode_upper(dense.bytes())),
        }
        self.write("\"")
    }

    /// Prints the elements in nested brackets, or just one for a splat.
    fn listed_elements(&mut self, dense: Dense<'m>) -> &mut Self {
        let element = dense.ty().element_or_self();
        let (bytes, size) = (dense.bytes(), element.storage_bytes().unwrap_or(0));
        let print = |printer: &mut Self, index: usize| match (dense.elements(), element.as_complex()) {
            (Elements::Strings(strings), _) => {
                _ = printer.string(strings.get(index).map_or(&[][..], |bytes| bytes))
            }
            (_, part) => {
                let bytes = bytes.get(index * size..(index + 1) * size).unwrap_or_default();
                let (real, imaginary) = bytes.split_at(bytes.len() / 2);
                match part {
                    Some(part) => {
                        printer.write("(").scalar(part, real).write(",").scalar(part, imaginary).write(")")
                    }
                    None => printer.scalar(element, bytes),
                };
            }
        };
        if dense.is_splat() {
            print(self, 0);
            return self;
        }

        let shape = dense.ty().shape().unwrap_or_default();
        // How many dimensions start at this element.
        let boundaries = |index: u64| {
            let blocks = shape.iter().rev().scan(1u64, |block, &size| {
                *block = block.saturating_mul(size as u64);
                Some(*block)
            });
            blocks.take_while(|&block| index.is_multiple_of(block)).count()
        };
        for index in 0..dense.count() {
            self.write(if index > 0 { ", " } else { "" }).write(&"[".repeat(boundaries(index)));
            print(self, index as usize);
            self.write(&"]".repeat(boundaries(index + 1)));
        }
        self
    }

    fn scalar(&mut self, ty: Type<'_>, bytes: &[u8]) -> &mut Self {
        if let Some(format) = ty.as_float() {
            let bits = bytes.iter().rev().fold(0u128, |bits, &byte| bits << 8 | u128::from(byte));
            return self.float(Float::from_bits(format, bits));
        }
        let (width, signed) = ty.integer_range().unwrap_or((64, true));
        let value = Integer::from_le_bytes(bytes, width, signed);
        if width == 1 { self.display(!value.is_zero()) } else { self.display(value) }
    }

    /// Prints the numbers of a dense array, with commas between them.
    pub fn array_elements(&mut self, array: Attr<'m>) -> &mut Self {
        let AttrKind::DenseArray { element, words } = array.kind() else { return self };
        let element = self.context.ty(*element);
        if element.as_integer().is_some_and(|(width, _)| (8..=64).contains(&width)) && !element.is_unsigned()
        {
            return self.integers(words);
        }
        let words_each = element.storage_bytes().unwrap_or(8).div_ceil(8);
        self.commas(words.chunks(words_each), |printer, words| {
            printer.scalar(element, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())
        })
    }
}
