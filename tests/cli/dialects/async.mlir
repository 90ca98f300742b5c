// RUN: print %s | print --lang mlir -

async.func @twice(%ready: !async.token, %input: !async.value<f32>) -> (!async.token, !async.value<f32>) {
  %done, %doubled = async.execute [%ready] (%input as %x: !async.value<f32>) -> !async.value<f32> {
    %sum = arith.addf %x, %x : f32
    async.yield %sum : f32
  }
  %result = async.await %doubled : !async.value<f32>
  return %result : f32
}
