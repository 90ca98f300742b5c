// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `cf-errors.mlir`, and every op with a syntax of its own.

func.func @g0(%n: i32) {
  cf.switch %n : i32, [default: ^a(%n : i32), 1: ^a(%n : i32), -2: ^b]
^a(%m: i32):
  return
^b:
  return
}

func.func @g1(%go: i1) {
  cf.cond_br %go weights([1, 0]), ^a, ^a
^a:
  return
}
