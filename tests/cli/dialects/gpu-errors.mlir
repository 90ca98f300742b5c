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

// -----

// One case for each further rule.
func.func @f(%arg6: index) {
  "gpu.launch"(%arg6, %arg6, %arg6, %arg6, %arg6, %arg6) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
    %0 = "gpu.dynamic_shared_memory"() : () -> memref<?xi8, #gpu.address_space<workgroup>>
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 1 : i64} : (index, index, index, index, index, index) -> ()
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%x: f32) private(%own : tensor<1xf32, #gpu.address_space<private>>) kernel attributes {gpu.known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
  func.func @f(%n: index, %x: f32) {
    gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    return
  }
}

// -----

gpu.binary @built <#gpu.select_object<0>> [#gpu.object<#nvvm.target, kernels = <[<"", (f32) -> (), arg_attrs = [{}]>]>, "elf">]

// -----

gpu.binary @built <#gpu.select_object<0>> [#gpu.object<#nvvm.target, kernels = <[<"a", (f32) -> (), arg_attrs = [1]>]>, "elf">]

// -----

gpu.binary @built <#gpu.select_object<-1>> [#gpu.object<#nvvm.target, kernels = <[<"a", (f32) -> (), arg_attrs = [{}]>]>, "elf">]

// -----

func.func @f() {
  gpu.binary @built <#gpu.select_object<0>> [#gpu.object<#nvvm.target, kernels = <[<"a", (f32) -> (), arg_attrs = [{}]>, <"a", (f32) -> (), arg_attrs = [{}]>]>, "elf">]
  return
}

// -----

func.func @f(%i: i32) {
  "gpu.subgroup_reduce"(%i) <{op = #gpu<all_reduce_op add>, cluster_stride = 2 : i32}> : (i32) -> i32
  return
}

// -----

func.func @f(%x: f32) {
  gpu.rotate %x, 4, 4 : f32
  return
}

// -----

func.func @f(%x: f32, %i: i32) {
  gpu.subgroup_broadcast %x, first_active_lane %i : f32
  return
}

// -----

func.func @f(%x: f32) {
  gpu.all_reduce add %x {, } : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  gpu.all_reduce %x {
  ^bb0(%l: f32, %r: f32):
    cf.br ^again
  ^again:
    cf.br ^again
  } : (f32) -> f32
  return
}

// -----

func.func @f() {
  gpu.alloc() : memref<?xf32>
  return
}

// -----

gpu.module @m {
  gpu.func @f(%x: f32) -> f32 kernel {
    gpu.return %x : f32
  }
}

// -----

"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "gpu.func"() <{function_type = (f32) -> ()}> ({
    }) {gpu.kernel, gpu.known_block_size = array<i32: 1, 1, 1>, sym_name = "fill", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index, f32) -> (), sym_name = "f"}> ({
  ^bb0(%arg2: index, %arg3: f32):
    "gpu.launch_func"(%arg2, %arg2, %arg2, %arg2, %arg2, %arg2, %arg3) <{kernel = @kernels::@fill, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 0>}> : (index, index, index, index, index, index, f32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) {gpu.container_module} : () -> ()

// -----

module attributes {} {
  gpu.module @kernels {
    gpu.func @fill(%x: f32) private(%own : memref<1xf32, #gpu.address_space<private>>) kernel attributes {gpu.known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
  func.func @f(%n: index, %x: f32) {
    gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
  memref.global @table : memref<2xf32>
  gpu.func @fill(%x: f32) private(%own : memref<1xf32, #gpu.address_space<private>>) kernel attributes {gpu.known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}
func.func @f(%n: index, %x: f32) {
  gpu.launch_func @kernels::@table blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
  return
}
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%b0 = %n, %b1 = %n, %b2 = %n) threads(%tx, %ty, %tz) in (%t0 = %n, %t1 = %n, %t2 = %n) workgroup(%tile : memref<8xf32, #gpu.address_space<workgroup>>) {
    gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    llvm.unreachable
  }
  return
}

// -----

func.func @f(%m: memref<8x8xf16>, %n: index) {
  gpu.subgroup_mma_load_matrix %m[%n, %n] {leadDimension = 8 : index} : memref<8x8xf16> -> !gpu.mma_matrix<8x8xf16, "AO">
  return
}

// -----

func.func @f(%c: !gpu.mma_matrix<8x8xf16, "AOp">, %m: memref<8x8xf16>, %n: index) {
  gpu.subgroup_mma_store_matrix %c, %m[%n, %n] {leadDimension = 8 : index} : !gpu.mma_matrix<8x8xf16, "AOp">, memref<8x8xf16>
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<8x8xf16, "AOp">, %b: !gpu.mma_matrix<8x8xf16, "COp">, %c: !gpu.mma_matrix<8x8xf16, "COp">) {
  gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<8x8xf16, "AOp">, !gpu.mma_matrix<8x8xf16, "COp"> -> !gpu.mma_matrix<8x8xf16, "COp">
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<8x8xf16, "AOp">, %b: !gpu.mma_matrix<8x8xf16, "BOp">, %c: !gpu.mma_matrix<1x8xf16, "COp">) {
  gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<8x8xf16, "AOp">, !gpu.mma_matrix<8x8xf16, "BOp"> -> !gpu.mma_matrix<1x8xf16, "COp">
  return
}

// -----

func.func @f(%m: memref<8x8xf16, strided<[16, 2]>>, %n: index) {
  gpu.subgroup_mma_load_matrix %m[%n, %n] {leadDimension = 8 : index} : memref<8x8xf16, strided<[16, 2]>> -> !gpu.mma_matrix<8x8xf16, "AOp">
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%b0 = %n, %b1 = %n, %b2 = %n) threads(%tx, %ty, %tz) in (%t0 = %n, %t1 = %n, %t2 = %n) workgroup(%tile : memref<8xf32, #gpu.address_space<workgroup>>) {
    gpu.dynamic_shared_memory : memref<?xi8>
    gpu.terminator
  }
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%b0 = %n, %b1 = %n, %b2 = %n) threads(%tx, %ty, %tz) in (%t0 = %n, %t1 = %n, %t2 = %n) workgroup(%tile : memref<8xf32, #gpu.address_space<workgroup>>) {
    gpu.dynamic_shared_memory : memref<0xi8, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  return
}

// -----

func.func @f() {
  gpu.alloc() : memref<4xf32, affine_map<(d)[s] -> (d + s)>>
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%b0 = %n, %b1 = %n, %b2 = %n) threads(%tx, %ty, %tz) in (%t0 = %n, %t1 = %n, %t2 = %n) workgroup(%tile : memref<8xf32, #gpu.address_space<global>>) {
    gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%x: f32) private(%own : memref<1xf32, #gpu.address_space<private>>) kernel attributes {gpu.known_block_size = array<i32: 1, 1>} {
      gpu.return
    }
  }
  func.func @f(%n: index, %x: f32) {
    gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    return
  }
}

// -----

"a"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "gpu.func"() <{function_type = (f32) -> ()}> ({
    ^bb0(%arg4: f32, %arg5: memref<1xf32, #gpu.address_space<private>>):
      "gpu.return"() : () -> ()
    }) {gpu.kernel, gpu.known_block_size = array<i32: 1, 1, 1>, sym_name = "fill", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index, f32) -> (), sym_name = "f"}> ({
  ^bb0(%arg2: index, %arg3: f32):
    "gpu.launch_func"(%arg2, %arg2, %arg2, %arg2, %arg2, %arg2, %arg3) <{kernel = @kernels::@fill, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 0>}> : (index, index, index, index, index, index, f32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) {gpu.container_module} : () -> ()

// -----

module attributes {gpu.container_module} {
  module @kernels {
    gpu.func @fill(%x: f32) private(%own : memref<1xf32, #gpu.address_space<private>>) kernel attributes {gpu.known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
  func.func @f(%n: index, %x: f32) {
    gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    return
  }
}
