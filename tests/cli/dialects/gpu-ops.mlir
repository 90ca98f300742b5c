// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `gpu-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%x: f32, %i: i32, %n: index, %v: vector<2xf32>, %all: vector<64xf32>, %m: memref<8x8xf16>) {
  gpu.all_reduce add %x {} : (f32) -> f32
  gpu.all_reduce %x {
  ^bb0(%l: f32, %r: f32):
    gpu.yield %l : f32
  } : (f32) -> f32
  gpu.subgroup_reduce xor %i cluster(size = 4, stride = 2) : (i32) -> i32
  gpu.rotate %x, 1, 4 : f32
  gpu.subgroup_broadcast %x, specific_lane %i : f32
  gpu.warp_execute_on_lane_0(%n)[32] args(%v : vector<2xf32>) -> (vector<2xf32>) {
  ^bb0(%whole: vector<64xf32>):
    gpu.yield %all : vector<64xf32>
  }
  gpu.subgroup_mma_load_matrix %m[%n, %n] {leadDimension = 8 : index} : memref<8x8xf16> -> !gpu.mma_matrix<8x8xf16, "AOp">
  return
}

func.func @f1(%c: !gpu.mma_matrix<8x8xf16, "COp">, %m: memref<8x8xf16>, %n: index, %a: !gpu.mma_matrix<8x8xf16, "AOp">, %b: !gpu.mma_matrix<8x8xf16, "BOp">) {
  gpu.subgroup_mma_store_matrix %c, %m[%n, %n] {leadDimension = 8 : index} : !gpu.mma_matrix<8x8xf16, "COp">, memref<8x8xf16>
  gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<8x8xf16, "AOp">, !gpu.mma_matrix<8x8xf16, "BOp"> -> !gpu.mma_matrix<8x8xf16, "COp">
  return
}

func.func @f2(%n: index, %go: !gpu.async.token, %m: memref<8x8xf16>, %k: memref<8x8xf16>, %h: f16) {
  gpu.alloc(%n) : memref<?xf32>
  %done = gpu.dealloc async [%go] %m : memref<8x8xf16>
  gpu.memcpy %m, %k : memref<8x8xf16>, memref<8x8xf16>
  gpu.memset %m, %h : memref<8x8xf16>, f16
  return
}

func.func @f3(%n: index, %m: memref<8x8xf16>, %dn: !gpu.sparse.dntensor_handle, %sp: !gpu.sparse.spmat_handle) {
  gpu.launch blocks(%bx, %by, %bz) in (%b0 = %n, %b1 = %n, %b2 = %n) threads(%tx, %ty, %tz) in (%t0 = %n, %t1 = %n, %t2 = %n) workgroup(%tile : memref<8xf32, #gpu.address_space<workgroup>>) {
    gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  gpu.create_2to4_spmat {NONE} %n, %n, %m : memref<8x8xf16>
  gpu.create_bsr %n, %n, %n, %n, %n, %m, %m, %m : memref<8x8xf16>, memref<8x8xf16>, memref<8x8xf16>
  gpu.create_coo %n, %n, %n, %m, %m, %m : memref<8x8xf16>, memref<8x8xf16>, memref<8x8xf16>
  gpu.create_csc %n, %n, %n, %m, %m, %m : memref<8x8xf16>, memref<8x8xf16>, memref<8x8xf16>
  gpu.create_csr %n, %n, %n, %m, %m, %m : memref<8x8xf16>, memref<8x8xf16>, memref<8x8xf16>
  gpu.create_coo_aos %n, %n, %n, %m, %m : memref<8x8xf16>, memref<8x8xf16>
  gpu.create_dn_tensor %m, %n : index into memref<8x8xf16>
  gpu.destroy_dn_tensor %dn
  gpu.destroy_sp_mat %sp
  gpu.spmat_get_size %sp
  gpu.set_csr_pointers %sp, %m, %m, %m : memref<8x8xf16>, memref<8x8xf16>, memref<8x8xf16>
  return
}

func.func @f4(%dn: !gpu.sparse.dntensor_handle, %sp: !gpu.sparse.spmat_handle, %m: memref<8x8xf16>, %job: !gpu.sparse.spgemmop_handle, %n: index) {
  gpu.sddmm_buffer_size %dn, %dn, %sp into f32
  gpu.sddmm %dn, %dn, %sp, %m : memref<8x8xf16> into f32
  gpu.spmv_buffer_size %sp, %dn, %dn into f32
  gpu.spmm_buffer_size %sp, %dn, %dn : index into f32
  gpu.spmv %sp, %dn, %dn, %m : memref<8x8xf16> into f32
  gpu.spmm %sp, %dn, %dn, %m : memref<8x8xf16> into f32
  gpu.spgemm_create_descr
  gpu.spgemm_destroy_descr %job
  gpu.spgemm_copy %sp, %sp, %sp, %job : f32
  gpu.spgemm_work_estimation_or_compute {COMPUTE} %sp, %sp, %sp, %job, %n, %m : f32 into memref<8x8xf16>
  return
}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%x: f32) private(%own : memref<1xf32, #gpu.address_space<private>>) kernel attributes {gpu.known_block_size = array<i32: 1, 1, 1>} {
      gpu.return
    }
  }
  func.func @g0(%n: index, %x: f32) {
    gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    return
  }
}

gpu.binary @built <#gpu.select_object<0>> [#gpu.object<#nvvm.target, kernels = <[<"a", (f32) -> (), arg_attrs = [{}]>]>, "elf">]
