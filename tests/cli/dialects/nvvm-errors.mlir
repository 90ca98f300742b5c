// RUN: check --split-input-file --format short %s

func.func @f(%d: f64) {
  %0 = nvvm.mma.sync A[%d] B[%d] C[%d, %d] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 8, n = 8, k = 8>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  return
}

// -----

func.func @f(%i: i32, %x: f32) {
  %0 = nvvm.shfl.sync up %i, %x, %i, %i : f32 -> i32
  return
}

// -----

func.func @f(%i: i32, %b: i1) {
  %0 = nvvm.vote.sync ballot %i, %b -> i1
  return
}

// -----

func.func @f() {
  nvvm.setmaxregister increase 100
  return
}

// -----

func.func @f(%x: f32) {
  %0 = nvvm.convert.float.to.tf32 %x
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  nvvm.prefetch level = L2 uniform, %p : !llvm.ptr
  return
}

// -----

func.func @f(%i: i32, %p: !llvm.ptr) {
  %0 = nvvm.wmma.load %p, %i {eltype = #nvvm.mma_type<f32>, frag = #nvvm.mma_frag<c>, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32, k = 16 : i32} : (!llvm.ptr) -> !llvm.struct<(f32)>
  return
}

// -----

gpu.module @m [#nvvm.target<chip = "sm_70">] {
  func.func @f() {
    nvvm.cluster.wait
    return
  }
}

// -----

llvm.func @f() attributes {nvvm.maxnreg = "all"}

// -----

gpu.module @m [#nvvm.target<O = 7>] {}
