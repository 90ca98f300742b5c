// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `ml_program-errors.mlir`, and every op with a syntax of its own.

ml_program.global private mutable @state(1.0 : f32) : f32
ml_program.global private @scale(2.0 : f32) : f32

func.func @f0(%x: f32) {
  ml_program.global_store @state = %x : f32
  ml_program.global_load_const @scale : f32
  return
}

ml_program.func @g0(%x: f32) -> f32 {
  ml_program.return %x : f32
}

ml_program.global public @g(#ml_program.extern<i32>) : i32
