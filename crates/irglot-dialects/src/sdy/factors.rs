//! Sharding rules, which cut the dimensions of an op's operands and results into factors.

use std::fmt::Display;

use irglot_ir::{Attr, Op, Values};
use irglot_mlir::engine::ensure;
use irglot_mlir::{Result, Verifier};
use irglot_syntax::Diagnostic;

use super::list;

struct Rule<'a, 'm> {
    op: Op<'m>,
    verifier: &'a Verifier<'m>,
    sizes: Vec<i64>,
}

fn integers(attr: Attr<'_>, index: usize) -> Vec<i64> {
    list(attr, index).filter_map(Attr::as_i64).collect()
}

impl<'m> Rule<'_, 'm> {
    fn error(&self, fault: impl Display) -> Diagnostic {
        self.verifier.error(self.op, format_args!("has a sharding rule that {fault}"))
    }

    /// Gives, for each factor, whether one of these values has it.
    fn verify_mappings(&self, rule: Attr<'m>, index: usize, values: Values<'m>) -> Result<Vec<bool>> {
        let (mappings, mut last_user) = (list(rule, index), vec![None; self.sizes.len()]);
        ensure!(
            self,
            mappings.len() == values.len() && !values.is_empty(),
            "needs operands and results, and a mapping for each"
        );
        for (user, (mapping, ty)) in mappings.zip(values.types()).enumerate() {
            let fits = ty.has_static_shape() && ty.rank() == Some(list(mapping, 0).len());
            ensure!(
                self,
                fits || ty.is_unknown(),
                "needs a static shape with the rank of its mapping, not `{}`",
                self.verifier.show_type(ty)
            );
            for factors in list(mapping, 0).map(|dimension| integers(dimension, 0)) {
                ensure!(self, !factors.is_empty(), "maps a dimension to no factor");
                for factor in factors.iter().map(|&factor| factor as usize) {
                    ensure!(self, factor < self.sizes.len(), "uses a factor without a size");
                    ensure!(
                        self,
                        last_user[factor].replace(user) != Some(user),
                        "uses a factor twice in one tensor"
                    );
                    ensure!(
                        self,
                        factors.len() == 1 || self.sizes[factor] != 1,
                        "joins a factor of size 1 with others"
                    );
                }
            }
        }
        Ok(last_user.iter().map(Option::is_some).collect())
    }
}

pub(super) fn verify<'m>(attr: Attr<'m>, op: Op<'m>, verifier: &Verifier<'m>) -> Result {
    let rule = Rule { op, verifier, sizes: integers(attr, 0) };
    let in_operands = rule.verify_mappings(attr, 1, op.operands())?;
    let in_results = rule.verify_mappings(attr, 2, op.results())?;
    ensure!(
        rule,
        in_operands.iter().zip(&in_results).all(|(a, b)| a | b),
        "has a factor that no tensor uses"
    );
    let [reduced, replicated, permuted, blocked] = [3, 4, 5, 6].map(|index| integers(attr, index));
    for factors in [&reduced, &replicated, &permuted, &blocked] {
        let fits = factors.is_sorted_by(|a, b| a < b) && factors.last() < Some(&(rule.sizes.len() as i64));
        ensure!(rule, fits, "must list special factors in order, each once and with a size");
    }
    let special = [&reduced[..], &replicated, &permuted].concat();
    ensure!(
        rule,
        crate::common::shaped::are_distinct_axes(&special, rule.sizes.len()),
        "gives a factor two kinds"
    );
    ensure!(
        rule,
        reduced.iter().all(|&factor| !in_results[factor as usize]),
        "has a reduced factor in a result"
    );
    Ok(())
}
