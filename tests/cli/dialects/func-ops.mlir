// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `func-errors.mlir`, and every op with a syntax of its own.

func.func private @callee(i32 {toy.note}) -> f32

func.func @f0(%n: i32) {
  func.call @callee(%n) : (i32) -> f32
  func.constant @callee : (i32) -> f32
  return
}
