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

// -----

// One case for each further rule.
func.func @f(%v: f32, %x: f32) {
  async.execute (%v as %a: f32) -> !async.value<f32> {
    async.yield %x : f32
  }
  return
}

// -----

async.func private @f()
