// RUN: print %s

module attributes {gpu.container_module} {
  gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
    gpu.func @fill(%out: memref<8x8xf16>) workgroup(%tile : memref<8xf32, #gpu.address_space<workgroup>> {llvm.align = 16}) kernel {
      %x = gpu.thread_id x
      %lane = arith.index_cast %x : index to i32
      %next, %ok = gpu.shuffle down %lane, %lane, %lane : i32
      %sum = gpu.all_reduce add %next uniform {} : (i32) -> i32
      %m = gpu.subgroup_mma_load_matrix %out[%x, %x] {leadDimension = 8 : index} : memref<8x8xf16> -> !gpu.mma_matrix<8x8xf16, "COp">
      %share = gpu.warp_execute_on_lane_0(%x)[32] -> (vector<2xf32>) {
        %all = arith.constant dense<0.0> : vector<64xf32>
        gpu.yield %all : vector<64xf32>
      }
      gpu.return
    }
  }
  gpu.binary @built <#gpu.select_object<0>> [#gpu.object<#rocdl.target, kernels = <[<"z", () -> ()>, <"a", () -> ()>]>, bin = "elf">]

  func.func @main(%n: index, %bytes: i32) {
    %ready = gpu.wait async
    %buffer, %made = gpu.alloc async [%ready] () : memref<8x8xf16>
    %done = gpu.launch_func async [%made] @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%buffer : memref<8x8xf16>)
    gpu.launch clusters(%cx, %cy, %cz) in (%c0 = %n, %c1 = %n, %c2 = %n) blocks(%bx, %by, %bz) in (%b0 = %n, %b1 = %n, %b2 = %n)
        threads(%tx, %ty, %tz) in (%t0 = %n, %t1 = %n, %t2 = %n) dynamic_shared_memory_size %bytes private(%own : memref<1xi8, 5>) {
      gpu.printf "%d", %cx : index
      gpu.terminator
    }
    return
  }
}
