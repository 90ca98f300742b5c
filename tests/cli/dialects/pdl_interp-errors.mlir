// RUN: check --split-input-file --format short %s

// One case for each further rule.
"pdl_interp.func"() <{function_type = (!pdl.range<type>) -> (), sym_name = "f"}> ({
^bb0(%arg0: !pdl.range<type>):
  %0 = "pdl_interp.create_operation"(%arg0) <{inputAttributeNames = [], name = "toy.a", operandSegmentSizes = array<i32: 0, 0, 1>}> : (!pdl.range<type>) -> !pdl.operation
  "pdl_interp.foreach"(%arg0)[^bb1] ({
    "pdl_interp.continue"() : () -> ()
  }) : (!pdl.range<type>) -> ()
^bb1: // pred: ^bb0
  "pdl_interp.finalize"() : () -> ()
}) : () -> ()

// -----

pdl_interp.func @f(%op: !pdl.operation) {
  pdl_interp.switch_operation_name of %op to [](^done) -> ^done
^done:
  pdl_interp.finalize
}

// -----

"pdl_interp.func"() <{function_type = (!pdl.range<type>) -> (), sym_name = "f"}> ({
^bb0(%arg0: !pdl.range<type>):
  %0 = "pdl_interp.create_operation"(%arg0) <{inferredResultTypes, inputAttributeNames = [], name = "toy.a", operandSegmentSizes = array<i32: 0, 0, 1>}> : (!pdl.range<type>) -> !pdl.operation
  "pdl_interp.foreach"(%arg0)[^bb1] ({
  ^bb0(%arg1: !pdl.type):
    "pdl_interp.continue"() : () -> ()
  }) : (!pdl.range<type>) -> ()
^bb1: // pred: ^bb0
  "pdl_interp.finalize"() : () -> ()
}) : () -> ()
