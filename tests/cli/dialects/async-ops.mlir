// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `async-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%v: !async.value<f32>, %x: f32) {
  async.execute (%v as %a: !async.value<f32>) -> !async.value<f32> {
    async.yield %x : f32
  }
  async.await %v : !async.value<f32>
  return
}

async.func @g0(%x: f32) -> (!async.token, !async.value<f32>) {
  return %x : f32
}
