// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `pdl-errors.mlir`, and every op with a syntax of its own.

pdl.pattern : benefit(1) {
  %type = type
  %input = operand
  %flag = attribute : %type
  %old = operation "toy.old"(%input : !pdl.value) {"flag" = %flag} -> (%type : !pdl.type)
  %all = results of %old
  apply_native_constraint "fits"(%all : !pdl.range<value>)
  rewrite %old {
    %one = attribute = 1
    %new = operation "func.call"(%input : !pdl.value) -> (%type : !pdl.type)
    apply_native_rewrite "log"(%one : !pdl.attribute)
    replace %old with (%input : !pdl.value)
  }
}

pdl.pattern : benefit(1) {
  %old = operation
  rewrite %old with "rewriter"(%old : !pdl.operation)
}
