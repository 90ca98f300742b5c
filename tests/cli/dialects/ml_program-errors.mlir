// RUN: check --format short --split-input-file %s

ml_program.global private @unset : i32

// -----

func.func @f() {
  %0 = ml_program.global_load @missing : i32
  return
}

// -----

ml_program.global private @fixed(1 : i32) : i32
func.func @f() {
  %0 = ml_program.global_load_const @fixed : f32
  return
}

// -----

ml_program.global private @fixed(1 : i32) : i32
func.func @f(%k: i32) {
  ml_program.global_store @fixed = %k : i32
  return
}

// -----

// One case for each further rule.
ml_program.global private mutable @scale(2.0 : f32) : f32
func.func @f() {
  ml_program.global_load_const @scale : f32
  return
}
