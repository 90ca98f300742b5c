// RUN: check --split-input-file --format short %s

pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op
}

// -----

pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op {
    %new = operation
  }
}

// -----

// One case for each further rule.
"pdl.pattern"() <{benefit = 1 : i16}> ({
  %1 = "pdl.type"() : () -> !pdl.type
  %2 = "pdl.operand"() : () -> !pdl.value
  %3 = "pdl.attribute"(%1) <{value = 1}> : (!pdl.type) -> !pdl.attribute
  %4 = "pdl.operation"(%2, %3, %1) <{attributeValueNames = ["flag"], opName = "toy.old", operandSegmentSizes = array<i32: 1, 1, 1>}> : (!pdl.value, !pdl.attribute, !pdl.type) -> !pdl.operation
  %5 = "pdl.results"(%4) : (!pdl.operation) -> !pdl.range<value>
  "pdl.apply_native_constraint"(%5) <{isNegated = false, name = "fits"}> : (!pdl.range<value>) -> ()
  "pdl.rewrite"(%4) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    %6 = "pdl.attribute"() <{value = 1 : i64}> : () -> !pdl.attribute
    %7 = "pdl.operation"(%2, %1) <{attributeValueNames = [], opName = "func.call", operandSegmentSizes = array<i32: 1, 0, 1>}> : (!pdl.value, !pdl.type) -> !pdl.operation
    "pdl.apply_native_rewrite"(%6) <{name = "log"}> : (!pdl.attribute) -> ()
    "pdl.replace"(%4, %2) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (!pdl.operation, !pdl.value) -> ()
  }) : (!pdl.operation) -> ()
}) : () -> ()

// -----

pdl.pattern : benefit(1) {
  %type = type
  %input = operand
  %flag = attribute : %type
  %old = operation "toy.old"(%input : !pdl.value) {"flag" = %flag} -> (%type : !pdl.type)
  %all = results of %old
  apply_native_constraint "fits"(%all : !pdl.range<value>)
  rewrite %old {
    %one = attribute
    %new = operation "func.call"(%input : !pdl.value) -> (%type : !pdl.type)
    apply_native_rewrite "log"(%one : !pdl.attribute)
    replace %old with (%input : !pdl.value)
  }
}

// -----

pdl.pattern : benefit(1) {
  %old = "pdl.operation"() <{attributeValueNames = ["a"]}> : () -> !pdl.operation
  rewrite %old with "rewriter"(%old : !pdl.operation)
}

// -----

"pdl.pattern"() <{benefit = 1 : i16}> ({
  %1 = "pdl.type"() : () -> !pdl.type
  %2 = "pdl.operand"() : () -> !pdl.value
  %3 = "pdl.attribute"(%1) : (!pdl.type) -> !pdl.attribute
  %4 = "pdl.operation"(%2, %3, %1) <{attributeValueNames = ["flag"], opName = "toy.old", operandSegmentSizes = array<i32: 1, 1, 1>}> : (!pdl.value, !pdl.attribute, !pdl.type) -> !pdl.operation
  %5 = "pdl.results"(%4) : (!pdl.operation) -> !pdl.range<value>
  "pdl.apply_native_constraint"(%5) <{isNegated = false, name = "fits"}> : (!pdl.range<value>) -> ()
  "pdl.rewrite"(%4) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    %6 = "pdl.attribute"() <{value = 1 : i64}> : () -> !pdl.attribute
    %7 = "pdl.operation"(%2, %1) <{attributeValueNames = [], opName = "func.call", operandSegmentSizes = array<i32: 1, 0, 1>}> : (!pdl.value, !pdl.type) -> !pdl.operation
    "pdl.apply_native_rewrite"() <{name = "log"}> : () -> ()
    "pdl.replace"(%4, %2) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (!pdl.operation, !pdl.value) -> ()
  }) : (!pdl.operation) -> ()
}) : () -> ()

// -----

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
    "pdl.replace"(%old, %new, %input) <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (!pdl.operation, !pdl.operation, !pdl.value) -> ()
  }
}

// -----

"pdl.pattern"() <{benefit = 1 : i16}> ({
  %1 = "pdl.type"() : () -> !pdl.type
  %2 = "pdl.operand"() : () -> !pdl.value
  %3 = "pdl.attribute"(%1) : (!pdl.type) -> !pdl.attribute
  %4 = "pdl.operation"(%2, %3, %1) <{attributeValueNames = ["flag"], opName = "toy.old", operandSegmentSizes = array<i32: 1, 1, 1>}> : (!pdl.value, !pdl.attribute, !pdl.type) -> !pdl.operation
  %5 = "pdl.results"(%4) : (!pdl.operation) -> !pdl.range<value>
  "pdl.apply_native_constraint"() <{isNegated = false, name = "fits"}> : () -> ()
  "pdl.rewrite"(%4) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    %6 = "pdl.attribute"() <{value = 1 : i64}> : () -> !pdl.attribute
    %7 = "pdl.operation"(%2, %1) <{attributeValueNames = [], opName = "func.call", operandSegmentSizes = array<i32: 1, 0, 1>}> : (!pdl.value, !pdl.type) -> !pdl.operation
    "pdl.apply_native_rewrite"(%6) <{name = "log"}> : (!pdl.attribute) -> ()
    "pdl.replace"(%4, %2) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (!pdl.operation, !pdl.value) -> ()
  }) : (!pdl.operation) -> ()
}) : () -> ()

// -----

pdl.pattern : benefit(1) {
  %type = type
  %input = operand
  %flag = attribute : %type
  %old = operation "toy.old"(%input : !pdl.value) {"flag" = %flag} -> (%type : !pdl.type)
  %all = results of %old
  apply_native_constraint "fits"(%all : !pdl.range<value>) : !pdl.operation
  rewrite %old {
    %one = attribute = 1
    %new = operation "func.call"(%input : !pdl.value) -> (%type : !pdl.type)
    apply_native_rewrite "log"(%one : !pdl.attribute)
    replace %old with (%input : !pdl.value)
  }
}

// -----

pdl.pattern : benefit(1) {
  "arith.constant"() {value = 0} : () -> i64
  %old = operation
  rewrite %old with "rewriter"(%old : !pdl.operation)
}

// -----

"pdl.pattern"() <{benefit = 1 : i16}> ({
  "pdl.rewrite"(%0, %0) <{name = "rewriter", operandSegmentSizes = array<i32: 1, 1>}> ({
  }) : (!pdl.operation, !pdl.operation) -> ()
}) : () -> ()

// -----

pdl.pattern : benefit(1) {
  %old = operation
  rewrite %old with "rewriter"()
}

// -----

pdl.pattern : benefit(1) {
  %a = operation
  %b = operation
  rewrite %a {
    erase %b
  }
}

// -----

func.func private @g()
pdl.pattern : benefit(1) {
  %a = operation
  rewrite %a {
    %type = type
    operation "func.call" -> (%type : !pdl.type)
  }
}

// -----

pdl.pattern : benefit(1) {
  %old = operation
  "pdl.results"(%old) : (!pdl.operation) -> !pdl.value
  rewrite %old with "rewriter"(%old : !pdl.operation)
}

// -----

pdl.pattern : benefit(1) {
  %old = operation
  "pdl.rewrite"(%old, %old) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0:
  }) : (!pdl.operation, !pdl.operation) -> ()
}
