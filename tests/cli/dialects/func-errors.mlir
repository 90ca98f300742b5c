// RUN: check --split-input-file --format short %s

// One case for each further rule.
"func.func"() <{arg_attrs = [{toy.note}], function_type = () -> f32, sym_name = "callee", sym_visibility = "private"}> ({
}) : () -> ()
func.func @f(%arg0: i32) {
  %1 = "func.call"(%arg0) <{callee = @callee}> : (i32) -> f32
  return
}

// -----

func.func @f() {
  func.constant @f : (i32) -> f32
  return
}
