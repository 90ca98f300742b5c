// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `builtin-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%n: i32) {
  builtin.unrealized_conversion_cast %n : i32 to f32
  return
}

module attributes {toy.note} {}
