// RUN: check --format short --split-input-file %s

func.func @f(%v: !async.value<f32>) {
  %0 = "async.await"(%v) : (!async.value<f32>) -> i32
  return
}

// -----

func.func @f(%k: i32) {
  %0, %1 = async.execute -> !async.value<f32> {
    async.yield %k : i32
  }
  return
}

// -----

async.func private @late() -> (!async.value<f32>, !async.token)
