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

// -----

// One case for each further rule.
func.func @f(%x: f32) {
  nvvm.convert.f32x2.to.f16x2 %x, %x {rnd = #nvvm.fp_rnd_mode<rs>} : vector<2xf16>
  return
}

// -----

func.func @f(%far: !llvm.ptr<7>, %p: !llvm.ptr, %sh: !llvm.ptr<3>, %i: i32, %s: i16) {
  nvvm.cp.async.bulk.tensor.shared.cluster.global %far, %p, %sh, box[%i, %i, %i] im2col[%s] {isCTAOnly = true, mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr<7>, !llvm.ptr
  return
}

// -----

func.func @f(%far: !llvm.ptr<7>, %p: !llvm.ptr, %sh: !llvm.ptr<3>, %s: i16) {
  nvvm.cp.async.bulk.tensor.shared.cluster.global %far, %p, %sh, box[] im2col[%s] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr<7>, !llvm.ptr
  return
}

// -----

func.func @f(%far: !llvm.ptr<7>, %p: !llvm.ptr, %sh: !llvm.ptr<3>, %i: i32, %s: i16) {
  nvvm.cp.async.bulk.tensor.shared.cluster.global %far, %p, %sh, box[%i, %i, %i] im2col[%s] : !llvm.ptr<7>, !llvm.ptr
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  nvvm.prefetch level = L1 uniform, %p {tensormap} : !llvm.ptr
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  nvvm.prefetch tensormap, %p : !llvm.ptr<1>
  return
}

// -----

func.func @f(%p: !llvm.ptr<4>) {
  nvvm.prefetch level = L1, %p : !llvm.ptr<4>
  return
}

// -----

func.func @f(%g: !llvm.ptr<>) {
  nvvm.prefetch level = L2, evict_priority = evict_last, %g : !llvm.ptr<>
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.mma.sp.sync A[%i, %i] B[%i, %i] C[%i, %i, %i, %i] sparseMetadata[%i] selector[%i] {multiplicandAPtxType = #nvvm.mma_type<s32>, multiplicandBPtxType = #nvvm.mma_type<s8>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, shape = #nvvm.shape<m = 16, n = 8, k = 32>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.mma.sp.sync A[%i, %i] B[%i, %i] C[%i, %i, %i, %i] sparseMetadata[%i] selector[%i] {multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, shape = #nvvm.shape<m = 7, n = 8, k = 32>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @f(%h: f64) {
  nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  return
}

// -----

func.func @f(%h: vector<[2]xf16>) {
  nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<[2]xf16>, vector<[2]xf16>, vector<[2]xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  return
}

// -----

func.func @f(%h: vector<2xf16>) {
  nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(f16, vector<2xf16>)>
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.mma.sp.sync A[%i, %i] B[%i, %i] C[%i, %i, %i, %i] sparseMetadata[%i] selector[%i] {multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, shape = #nvvm.shape<m = 16, n = 8, k = 32>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.mma.sync A[%i] B[%i] C[%i, %i] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, shape = #nvvm.shape<m = 8, n = 8, k = 128>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.mma.sync A[%i] B[%i] C[%i, %i] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, shape = #nvvm.shape<m = 8, n = 8, k = 16>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @f(%h: vector<2xf16>) {
  nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @f(%i: i32, %x: f32, %s: i16) {
  nvvm.mma.block_scale A[%i, %i, %i, %i] B[%i, %i] C[%x, %x, %x, %x] scaleA[%i, %s, %s] scaleB[%i, %s, %s] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @f(%i: i32, %x: f32, %s: i16) {
  nvvm.mma.block_scale A[%i, %i, %i, %i] B[%i, %i] C[%x, %x, %x, %x] scaleA[%i, %s, %s] scaleB[%i, %s, %s] {shape = #nvvm.shape<m = 7, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.mma.sp.sync A[%i, %i] B[%i, %i] C[%i, %i, %i, %i] sparseMetadata[%i] selector[%i] {multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, shape = #nvvm.shape<m = 16, n = 8, k = 32>} : (i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.mma.sync A[%i] B[%i] C[%i, %i] : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @f(%x: f32) {
  nvvm.convert.float.to.tf32 %x {rnd = #nvvm.fp_rnd_mode<rna>, relu = true}
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.barrier number_of_threads = %i
  return
}

// -----

func.func @f(%arg21: i32) {
  %9 = "nvvm.barrier"(%arg21) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (i32) -> i32
  return
}

// -----

func.func @f() {
  nvvm.pmevent = 1
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.prmt #nvvm.permute_mode<rc8> %i, %i, %i : i32
  return
}

// -----

func.func @f(%i: i32) {
  nvvm.redux.sync fmin %i, %i : i32 -> i32
  return
}

// -----

func.func @f(%sh: !llvm.ptr<7>, %i: i32, %go: i1) {
  nvvm.mbarrier.arrive.expect_tx %sh, %i, predicate = %go : !llvm.ptr<7>, i32, i1
  return
}

// -----

nvvm.read.ptx.sreg.tid.x range <i32, 1, 1> : i32

// -----

gpu.module @m [#nvvm.target<O = 3, chip = "", link = ["a.bc"]>] {
  llvm.func @f() attributes {nvvm.maxntid = array<i32: 1, 1, 1>} {
    nvvm.elect.sync -> i1
    llvm.return
  }
}

// -----

gpu.module @m [#nvvm.target<O = 3, chip = "sm_90", link = [1]>] {
  llvm.func @f() attributes {nvvm.maxntid = array<i32: 1, 1, 1>} {
    nvvm.elect.sync -> i1
    llvm.return
  }
}

// -----

func.func @f(%l: i64, %sums: !llvm.struct<(f32, f32, f32, f32)>) {
  nvvm.wgmma.mma_async %l, %l, %sums, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <zero>, <wrapped>], A [<f32>, <one>, <row>], B [<f16>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @f(%l: i64, %sums: !llvm.struct<(f32, f32, f32, f32)>) {
  nvvm.wgmma.mma_async %l, %l, %sums, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <zero>, <satfinite>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @f(%l: i64, %sums: !llvm.struct<(f32, f32, f32)>) {
  nvvm.wgmma.mma_async %l, %l, %sums, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <zero>, <wrapped>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !llvm.struct<(f32, f32, f32)> -> !llvm.struct<(f32, f32, f32)>
  return
}

// -----

func.func @f(%t: !llvm.ptr<6>) {
  nvvm.tcgen05.ld %t {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : i32
  return
}

// -----

func.func @f(%t: !llvm.ptr<6>, %l: i64) {
  nvvm.tcgen05.ld %t, %l {shape = #nvvm.tcgen05_ldst_shape<shape_16x128b>} : i32
  return
}

// -----

func.func @f(%t: !llvm.ptr<6>, %l: i64, %i: i32, %go: i1, %lanes: vector<4xi32>) {
  nvvm.tcgen05.mma %t, %l, %l, %i, %go mask = %lanes {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_2>} : (!llvm.ptr<6>, i64, i64, i32, i1, vector<4xi32>)
  return
}

// -----

func.func @f(%g: !llvm.ptr<300>, %i: i32) {
  nvvm.wmma.load %g, %i {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 8 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32} : (!llvm.ptr<300>) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @f(%g: !llvm.ptr<1>, %i: i32) {
  nvvm.wmma.load %g, %i {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 8 : i32, layout = #nvvm.mma_layout<row>, m = 1 : i32, n = 16 : i32} : (!llvm.ptr<1>) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @f(%sh: !llvm.ptr<3>) {
  nvvm.ldmatrix %sh {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 3, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32
  return
}

// -----

func.func @f(%sh: !llvm.ptr<3>) {
  nvvm.ldmatrix %sh {num = 3 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32
  return
}

// -----

func.func @f(%arg0: !llvm.ptr<3>, %arg1: i32) {
  "nvvm.stmatrix"(%arg0, %arg1, %arg1, %arg1) <{eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>}> : (!llvm.ptr<3>, i32, i32, i32) -> ()
  return
}

// -----

func.func @f(%sh: !llvm.ptr<3>, %i: i32) {
  nvvm.stmatrix %sh, %i, %i {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 3>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32, i32
  return
}
