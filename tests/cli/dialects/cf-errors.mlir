// RUN: check --split-input-file --format short %s

// One case for each further rule.
func.func @f(%n: i32) {
  "cf.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}

// -----

func.func @f(%go: i1) {
  cf.cond_br %go weights([1]), ^a, ^a
^a:
  return
}

// -----

func.func @f(%go: i1) {
  cf.cond_br %go weights([0, 0]), ^a, ^a
^a:
  return
}
