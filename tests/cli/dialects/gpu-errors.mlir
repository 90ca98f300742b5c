// RUN: check --split-input-file --format short %s

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: i8) {
      gpu.return
    }
  }
  func.func @f(%n: index) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: i8) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

gpu.module @m {
  gpu.func @k() private(%a : memref<1xi8, #gpu.address_space<global>>) {
    gpu.return
  }
}

// -----

func.func private @f(!gpu.mma_matrix<8xf16, "AOp">)

// -----

func.func @f() {
  gpu.wait async
  return
}

// -----

func.func @f() {
  %0 = gpu.alloc () : memref<?xi8>
  return
}

// -----

func.func @f(%a: memref<2xi8>, %b: memref<3xi8>) {
  gpu.memcpy %a, %b : memref<2xi8>, memref<3xi8>
  return
}

// -----

func.func @f(%x: f32) {
  %0 = gpu.all_reduce xor %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%i: i32) {
  %0 = gpu.subgroup_reduce add %i cluster(size = 6) : (i32) -> i32
  return
}

// -----

func.func @f(%n: index) {
  %0 = gpu.warp_execute_on_lane_0(%n)[32] -> (vector<2xi8>) {
    %1 = arith.constant dense<0> : vector<32xi8>
    gpu.yield %1 : vector<32xi8>
  }
  return
}
