//! Opcodes that call computations.

use irglot_shapes::{self as shapes, Result, ScatterDimensions, require, same_shape};
use irglot_syntax::counted;

use super::rule::{Rule, fail};
use crate::shape::Array;
use crate::text::brief;
use crate::{Attribute, Computation, ElementType, Opcode, Shape};

type Agreement = fn(&Shape, &Shape) -> bool;

/// Checks that `callee` takes `arguments`, and gives its result.
fn apply<'m, 'a>(
    callee: Computation<'m>,
    arguments: impl ExactSizeIterator<Item = &'a Shape>,
    agrees: Agreement,
) -> Result<&'m Shape> {
    let name = || brief(callee.name());
    let (takes, given) = (callee.parameters().len(), arguments.len());
    require!(takes == given, "`{}` takes {}, but is given {given}", name(), counted(takes, "parameter"));
    for (number, (parameter, argument)) in callee.parameters().zip(arguments).enumerate() {
        require!(
            agrees(parameter.shape(), argument),
            "parameter {number} of `{}` is {}, but is given {}",
            name(),
            parameter.shape().brief(),
            argument.brief()
        );
    }
    callee.root().map_or_else(|| fail("the computation is empty"), |root| Ok(root.shape()))
}

fn require_result(
    callee: Computation<'_>,
    result: &Shape,
    expected: &Shape,
    agrees: Agreement,
) -> Result<()> {
    require!(
        agrees(result, expected),
        "`{}` must give {}, but gives {}",
        brief(callee.name()),
        expected.brief(),
        result.brief()
    );
    Ok(())
}

fn require_predicate<'a>(
    callee: Computation<'_>,
    arguments: impl ExactSizeIterator<Item = &'a Shape>,
    agrees: Agreement,
) -> Result<()> {
    require_result(
        callee,
        apply(callee, arguments, agrees)?,
        &Shape::scalar(ElementType::Pred),
        Shape::is_compatible,
    )
}

/// Checks a computation that folds elements into accumulators, and gives the accumulators' types.
fn reducer(
    callee: Computation<'_>,
    accumulators: &[ElementType],
    inputs: &[&Array],
) -> Result<Vec<ElementType>> {
    let elements = accumulators.iter().copied().chain(inputs.iter().map(|input| input.element));
    let scalars: Vec<Shape> = elements.map(Shape::scalar).collect();
    let result = apply(callee, scalars.iter(), Shape::is_like)?;
    let (folded, fresh) = scalars.split_at(accumulators.len());
    for (folded, fresh) in folded.iter().zip(fresh) {
        require!(folded.is_like(fresh), "the initial value is {folded}, but the elements are {fresh}");
    }
    let expected = if result.members().is_some() {
        Shape::tuple(folded.to_vec())
    } else {
        Shape::one_or_tuple(folded.to_vec())
    };
    require_result(callee, result, &expected, Shape::is_like)?;
    for (given, accumulator) in result.leaves().zip(callee.parameters()) {
        require_result(callee, given, accumulator.shape(), Shape::is_compatible)?;
    }
    Ok(result.leaves().filter_map(Shape::element_type).collect())
}

fn require_same_dims(arrays: &[&Array]) -> Result<()> {
    arrays.iter().try_for_each(|array| same_shape(&arrays[0].dims, &array.dims).map(drop))
}

impl<'a> Rule<'a> {
    fn callee(&self, name: &str) -> Result<Computation<'a>> {
        self.attributes
            .computation(name)
            .map_or_else(|| fail(format!("`{name}` is missing")), |id| Ok(self.module.computation(id)))
    }

    pub(super) fn call(&self) -> Result<Shape> {
        let callee = self.callee(if self.opcode == Opcode::Fusion { "calls" } else { "to_apply" })?;
        let most = if self.opcode == Opcode::Fusion { callee.parameters().len() } else { usize::MAX };
        let result = apply(callee, self.operands.iter().copied().take(most), Shape::is_compatible)?;
        if self.attributes.flag("is_composite") {
            self.composite()?;
        }
        self.check_aliasing(result)?;
        Ok(result.clone())
    }

    fn composite(&self) -> Result<()> {
        let entries = self.attributes.strings("frontend_attributes").unwrap_or_default();
        let get = |key: &str| {
            entries.iter().find(|(own, _)| own == key).map(|(_, value)| String::from_utf8_lossy(value))
        };
        require!(
            get("composite.name").is_some_and(|name| !name.is_empty()),
            "a composite needs `composite.name`"
        );
        require!(
            get("composite.attributes").is_none_or(|text| !text.is_empty()),
            "`composite.attributes` is empty"
        );
        let is_natural = |version: &str| version.parse::<i64>().is_ok_and(|version| version >= 0);
        require!(
            get("composite.version").is_none_or(|text| is_natural(&text)),
            "`composite.version` must be a number from 0"
        );
        Ok(())
    }

    pub(super) fn conditional(&self) -> Result<Shape> {
        let selector = self.array(0)?;
        let is_selector =
            selector.dims.is_empty() && matches!(selector.element, ElementType::Pred | ElementType::S32);
        require!(is_selector, "operand 0 must be pred[] or s32[], but is {}", self.operands[0].brief());
        let branches: Vec<_> = self.attributes.computations().map(|id| self.module.computation(id)).collect();
        let (count, arguments) = (branches.len(), &self.operands[1..]);
        require!(
            count == arguments.len(),
            "there are {count} branches, but {} operands for them",
            arguments.len()
        );
        let mut first = None;
        for (&branch, &argument) in branches.iter().zip(arguments) {
            let result = apply(branch, [argument].into_iter(), Shape::is_compatible)?;
            require_result(branch, result, first.get_or_insert(result), Shape::is_compatible)?;
        }
        first.map_or_else(|| fail("there is no branch"), |result| Ok(result.clone()))
    }

    pub(super) fn while_loop(&self) -> Result<Shape> {
        let (body, state) = (self.callee("body")?, self.operands[0]);
        require_predicate(self.callee("condition")?, [state].into_iter(), Shape::is_compatible)?;
        apply(body, [state].into_iter(), Shape::is_compatible).cloned()
    }

    pub(super) fn map(&self) -> Result<Shape> {
        let (arrays, callee) = (self.arrays(0..self.operands.len())?, self.callee("to_apply")?);
        // A scalar stands for the same value at every position.
        let widest = arrays.iter().find(|array| array.rank() > 0).unwrap_or(&arrays[0]);
        arrays
            .iter()
            .filter(|array| array.rank() > 0)
            .try_for_each(|array| same_shape(&widest.dims, &array.dims).map(drop))?;
        let scalars: Vec<Shape> = arrays.iter().map(|array| Shape::scalar(array.element)).collect();
        let result = apply(callee, scalars.iter(), Shape::is_like)?;
        match result.element_type().filter(|_| result.is_scalar()) {
            Some(element) => Ok(Shape::array(element, widest.dims.clone())),
            None => fail(format!("the computation must give a scalar, but gives {}", result.brief())),
        }
    }

    fn initial_value(&self, index: usize) -> Result<ElementType> {
        let value = self.array(index)?;
        require!(
            value.dims.is_empty(),
            "operand {index} must be a scalar, but is {}",
            self.operands[index].brief()
        );
        Ok(value.element)
    }

    fn window_positions(&self, operand: &Array) -> Result<Vec<shapes::Dim>> {
        shapes::window(&operand.dims, self.attributes.window("window").map_or(&[], |window| window.dims()))
    }

    pub(super) fn reduce(&self) -> Result<Shape> {
        let count = self.operands.len() / 2;
        require!(self.operands.len() == 2 * count, "each input needs one initial value");
        let inputs = self.arrays(0..count)?;
        require_same_dims(&inputs)?;
        let initial: Vec<_> =
            (count..2 * count).map(|index| self.initial_value(index)).collect::<Result<_>>()?;
        let dims = match self.opcode {
            Opcode::Reduce => shapes::reduce(&inputs[0].dims, self.integers("dimensions"))?,
            _ => self.window_positions(inputs[0])?,
        };
        let callee = self.callee("to_apply")?;
        let given = reducer(callee, &initial, &inputs)?;
        let elements = if self.opcode == Opcode::Reduce { given } else { initial };
        let results = elements.into_iter().map(|element| Shape::array(element, dims.clone()));
        let gives_tuple = callee.root().is_some_and(|root| root.shape().members().is_some());
        Ok(if gives_tuple { Shape::tuple(results) } else { Shape::one_or_tuple(results.collect()) })
    }

    pub(super) fn select_and_scatter(&self) -> Result<Shape> {
        let (operand, source) = (self.array(0)?, self.array(1)?);
        let element = Shape::scalar(operand.element);
        require_predicate(self.callee("select")?, [&element; 2].into_iter(), Shape::is_like)?;
        reducer(self.callee("scatter")?, &[self.initial_value(2)?], &[source])?;
        let expected = operand.with_dims(self.window_positions(operand)?);
        require!(
            self.operands[1].is_like(&expected),
            "the source must be {}, but is {}",
            expected.brief(),
            self.operands[1].brief()
        );
        Ok(self.operands[0].clone())
    }

    pub(super) fn scatter(&self) -> Result<Shape> {
        let count = self.operands.len() / 2;
        require!(
            self.operands.len() == 2 * count + 1,
            "there must be inputs, indices, and an update for each input"
        );
        let (inputs, indices, updates) =
            (self.arrays(0..count)?, self.indices(count)?, self.arrays(count + 1..2 * count + 1)?);
        let numbers = ScatterDimensions {
            update_window_dims: self.integers("update_window_dims"),
            inserted_window_dims: self.integers("inserted_window_dims"),
            input_batching_dims: self.integers("input_batching_dims"),
            scatter_indices_batching_dims: self.integers("scatter_indices_batching_dims"),
            scatter_dims_to_operand_dims: self.integers("scatter_dims_to_operand_dims"),
            index_vector_dim: self.integer("index_vector_dim"),
        };
        for (input, update) in inputs.iter().zip(&updates) {
            shapes::scatter(&input.dims, &indices.dims, &update.dims, &numbers)?;
        }
        let accumulators: Vec<_> = inputs.iter().map(|input| input.element).collect();
        let elements = reducer(self.callee("to_apply")?, &accumulators, &updates)?;
        Ok(Shape::one_or_tuple(
            inputs.iter().zip(elements).map(|(input, element)| input.of(element)).collect(),
        ))
    }

    /// The computation takes a slice of each input and the carries, and gives slices of outputs and the carries.
    pub(super) fn scan(&self) -> Result<Shape> {
        let (dimension, carries) = (self.dimension()?, self.integer("num_carries"));
        require!(
            (0..self.operands.len() as i64).contains(&carries),
            "`num_carries` must leave at least one input"
        );
        let (inputs, carried) = self.operands.split_at(self.operands.len() - carries as usize);
        let (mut arguments, mut steps) = (Vec::new(), shapes::Dim::Unknown);
        for input in self.arrays(0..inputs.len())? {
            let mut dims = input.dims.clone();
            let own = dims.remove(shapes::axis("`dimensions`", dimension, input.rank())?);
            steps = same_shape(&[steps], &[own])?[0];
            arguments.push(input.with_dims(dims));
        }
        arguments.extend(carried.iter().copied().cloned());
        let callee = self.callee("to_apply")?;
        let result = apply(callee, arguments.iter(), Shape::is_like)?;
        let mut results = result.members().map_or_else(|| vec![result.clone()], <[_]>::to_vec);
        let Some(output_count) = results.len().checked_sub(carried.len()) else {
            return fail("the computation must give every carry");
        };
        for (given, carry) in results[output_count..].iter().zip(carried) {
            require_result(callee, given, carry, Shape::is_like)?;
        }
        for output in &mut results[..output_count] {
            let Some(slice) = output.as_array() else { return fail("each output must be an array") };
            let mut dims = slice.dims.clone();
            dims.insert(shapes::axis("`dimensions`", dimension, slice.rank() + 1)?, steps);
            *output = slice.with_dims(dims);
        }
        let is_tuple = self.written.unwrap_or(result).members().is_some();
        Ok(if is_tuple { Shape::tuple(results) } else { Shape::one_or_tuple(results) })
    }

    pub(super) fn sort(&self) -> Result<Shape> {
        let arrays = self.arrays(0..self.operands.len())?;
        require_same_dims(&arrays)?;
        shapes::axis("`dimensions`", self.dimension()?, arrays[0].rank())?;
        if let Ok(comparator) = self.callee("to_apply") {
            let pairs: Vec<Shape> =
                arrays.iter().flat_map(|array| [array.element; 2].map(Shape::scalar)).collect();
            require_predicate(comparator, pairs.iter(), Shape::is_like)?;
        }
        Ok(Shape::one_or_tuple(self.operands.iter().copied().cloned().collect()))
    }

    pub(super) fn custom_call(&self) -> Result<Shape> {
        let result = self.written()?;
        if let Some(Attribute::Shapes(constraints)) = self.attributes.get("operand_layout_constraints") {
            let (count, operands) = (constraints.len(), counted(self.operands.len(), "operand"));
            require!(count == self.operands.len(), "there are {count} layout constraints for {operands}");
            constraints
                .iter()
                .enumerate()
                .try_for_each(|(index, constraint)| self.require_operand(index, constraint))?;
        }
        if self.attributes.string("custom_call_target") == Some(b"GetRngSeed") {
            require!(self.operands.is_empty(), "`GetRngSeed` takes no operand");
            require!(result.is_compatible(&Shape::scalar(ElementType::U64)), "`GetRngSeed` gives u64[]");
        }
        self.check_aliasing(result)?;
        self.check_buffers(result)?;
        Ok(result.clone())
    }

    fn check_aliasing(&self, result: &'a Shape) -> Result<()> {
        let converts_buffers =
            matches!(self.attributes.string("custom_call_target"), Some(b"Pin" | b"Unpin"));
        let contents =
            |shape: &'a Shape| shape.buffer_contents().filter(|_| converts_buffers).unwrap_or(shape);
        for alias in self.attributes.aliasing("output_to_operand_aliasing") {
            let operand = usize::try_from(alias.input).ok().and_then(|index| self.operands.get(index));
            let Some((output, input)) =
                result.at(&alias.output).zip(operand.and_then(|shape| shape.at(&alias.input_path)))
            else {
                return fail(format!("the alias `{}` names a part that does not exist", brief(alias)));
            };
            let [output, input] = [output, input].map(contents);
            require!(
                output.is_compatible(input),
                "the result's {} cannot alias an operand's {}",
                output.brief(),
                input.brief()
            );
        }
        Ok(())
    }
}
