//! Which instructions can write their result over an operand that nothing needs afterwards.

use foldhash::HashSet;

use crate::{Computation, Instruction, Opcode};

/// Whether each element of the result needs only the same element of the operand at `position`.
fn is_elementwise(user: Instruction<'_>, position: usize) -> bool {
    use Opcode::*;
    match user.opcode() {
        DynamicUpdateSlice | Scatter => position == 0,
        Bitcast | Tuple | Sort | AllReduce | AllReduceStart => true,
        Broadcast | Call | Cholesky | Concatenate | Conditional | Convolution | Copy | CustomCall | Dot
        | DynamicSlice | Fft | Fusion | Gather | GetTupleElement | Pad | RaggedDot | Reduce
        | ReduceWindow | Reverse | ScaledDot | SelectAndScatter | Slice | Transpose | TriangularSolve
        | While | AllToAll | AllGather | CollectivePermute | ReduceScatter => false,
        _ => user.operand(position).is_some_and(|operand| operand.shape().dims() == user.shape().dims()),
    }
}

/// The numbers of the parameters that reach the root of a fusion only element by element.
fn elementwise_parameters(fused: Computation<'_>) -> Vec<usize> {
    let instructions: Vec<Instruction<'_>> = fused.instructions().collect();
    let mut mixed = HashSet::default();
    for &user in instructions.iter().rev() {
        let is_mixed = mixed.contains(&user.id());
        for (position, operand) in user.operands().enumerate() {
            if is_mixed || !is_elementwise(user, position) {
                mixed.insert(operand.id());
            }
        }
    }
    // An update may also read the part of its operand that it replaces.
    let updated =
        fused.root().filter(|root| root.opcode() == Opcode::DynamicUpdateSlice).and_then(|it| it.operand(0));
    let is_kept = |&(_, parameter): &(usize, Instruction<'_>)| {
        !mixed.contains(&parameter.id()) || Some(parameter) == updated
    };
    fused.parameters().enumerate().filter(is_kept).map(|(number, _)| number).collect()
}

/// The operands that an instruction's result may replace.
pub(super) fn replaceable_operands(user: Instruction<'_>) -> Vec<Instruction<'_>> {
    let positions = match user.called_computations().next().filter(|_| user.opcode() == Opcode::Fusion) {
        Some(fused) => elementwise_parameters(fused),
        None => (0..user.operands().len()).filter(|&position| is_elementwise(user, position)).collect(),
    };
    positions.into_iter().filter_map(|position| user.operand(position)).collect()
}
