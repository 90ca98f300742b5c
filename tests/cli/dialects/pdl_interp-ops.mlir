// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `pdl_interp-errors.mlir`, and every op with a syntax of its own.

pdl_interp.func @g0(%op: !pdl.operation) {
  pdl_interp.switch_operation_name of %op to ["toy.a"](^done) -> ^done
^done:
  pdl_interp.finalize
}

pdl_interp.func @g1(%types: !pdl.range<type>) {
  pdl_interp.create_operation "toy.a" -> (%types : !pdl.range<type>)
  pdl_interp.foreach %type : !pdl.type in %types {
    pdl_interp.continue
  } -> ^done
^done:
  pdl_interp.finalize
}
