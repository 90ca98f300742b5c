// RUN: print %s | print --lang mlir -

// mlir-opt infers results only for the ops of a dialect that it has loaded.
%one = arith.constant 1

pdl_interp.func @build(%values: !pdl.range<value>, %flag: !pdl.attribute) {
  %types = pdl_interp.get_value_type of %values : !pdl.range<type>
  %typed = pdl_interp.create_operation "toy.new" {"flag" = %flag} -> (%types : !pdl.range<type>)
  %sum = pdl_interp.create_operation "arith.constant"(%values : !pdl.range<value>) -> <inferred>
  %none = pdl_interp.create_range : !pdl.range<type>
  pdl_interp.foreach %value : !pdl.value in %values {
    pdl_interp.continue
  } -> ^done
^done:
  pdl_interp.finalize
}
