//! The same program on the narrowest floats.

use super::{Cast, Definition, FloatType, Function, Operation, Program, Type, scalars};

fn narrow(ty: &mut Type) {
    match ty {
        Type::Float(format) => *format = FloatType::Half,
        Type::Vector(_, element) | Type::Array(_, element) => narrow(element),
        Type::Struct(members) => members.iter_mut().for_each(narrow),
        _ => {}
    }
}

impl Function {
    fn narrow(&mut self, format: FloatType) -> Option<()> {
        for value in &mut self.values {
            match &mut value.definition {
                Definition::Constant(bits) if *value.ty.element() == Type::Float(format) => {
                    *bits = bits.exactly_converted(format, FloatType::Half)?;
                }
                Definition::Instruction(it) if it.operation == Operation::Cast(Cast::Bitcast) => return None,
                _ => {}
            }
            narrow(&mut value.ty);
        }
        Some(())
    }
}

impl Program {
    /// The program with `half` for its one wider format, and that format. There is none if a constant does not fit,
    /// or if a bitcast could see the difference.
    pub fn at_half(&self) -> Option<(Program, FloatType)> {
        let types = self.source.types().chain(self.target.types()).chain(self.inputs.iter().map(|it| &it.ty));
        let mut formats = types.flat_map(scalars).filter_map(|scalar| match scalar {
            Type::Float(format) => Some(*format),
            _ => None,
        });
        let format = formats.next().filter(|format| format.width() > FloatType::Half.width())?;
        if formats.any(|other| other != format) {
            return None;
        }
        let mut program = self.clone();
        program.source.narrow(format)?;
        program.target.narrow(format)?;
        program.inputs.iter_mut().for_each(|input| narrow(&mut input.ty));
        Some((program, format))
    }
}
