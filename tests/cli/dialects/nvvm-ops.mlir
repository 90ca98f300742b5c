// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `nvvm-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%x: f32, %i: i32, %far: !llvm.ptr<7>, %p: !llvm.ptr, %sh: !llvm.ptr<3>, %s: i16) {
  nvvm.convert.float.to.tf32 %x {rnd = #nvvm.fp_rnd_mode<rn>, relu = true}
  nvvm.convert.f32x2.to.f16x2 %x, %x, %i {rnd = #nvvm.fp_rnd_mode<rs>} : vector<2xf16>
  nvvm.cp.async.bulk.tensor.shared.cluster.global %far, %p, %sh, box[%i, %i, %i] im2col[%s] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr<7>, !llvm.ptr
  return
}

func.func @f1(%g: !llvm.ptr<1>, %p: !llvm.ptr, %h: vector<2xf16>, %i: i32, %x: f32, %s: i16) {
  nvvm.prefetch level = L2, evict_priority = evict_last, %g : !llvm.ptr<1>
  nvvm.prefetch level = L1 uniform, %p : !llvm.ptr
  nvvm.prefetch tensormap, %p : !llvm.ptr
  nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  nvvm.mma.sync A[%i] B[%i] C[%i, %i] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, shape = #nvvm.shape<m = 8, n = 8, k = 16>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  nvvm.mma.sync A[%i] B[%i] C[%i, %i] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, b1Op = #nvvm.mma_b1op<xor_popc>, shape = #nvvm.shape<m = 8, n = 8, k = 128>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  nvvm.mma.sp.sync A[%i, %i] B[%i, %i] C[%i, %i, %i, %i] sparseMetadata[%i] selector[%i] {multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, shape = #nvvm.shape<m = 16, n = 8, k = 32>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  nvvm.mma.block_scale A[%i, %i, %i, %i] B[%i, %i] C[%x, %x, %x, %x] scaleA[%i, %s, %s] scaleB[%i, %s, %s] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  nvvm.mma.sp.block_scale A[%i, %i, %i, %i] B[%i, %i, %i, %i] C[%x, %x, %x, %x] sparseMetadata[%i] selector[%i] scaleA[%i, %s, %s] scaleB[%i, %s, %s] {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>, orderedMetadata} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  nvvm.barrier id = %i number_of_threads = %i
  nvvm.barrier #nvvm.reduction<popc> %i -> i32
  nvvm.setmaxregister increase 32
  return
}

func.func @f2(%i: i32, %go: i1, %sh: !llvm.ptr<3>, %l: i64, %sums: !llvm.struct<(f32, f32, f32, f32)>, %t: !llvm.ptr<6>) {
  nvvm.pmevent id = 1
  nvvm.prmt #nvvm.permute_mode<default> %i, %i, %i : i32
  nvvm.vote.sync ballot %i, %go -> i32
  nvvm.redux.sync add %i, %i : i32 -> i32
  nvvm.mbarrier.arrive.expect_tx %sh, %i, predicate = %go : !llvm.ptr<3>, i32, i1
  nvvm.read.ptx.sreg.tid.x range <i32, 1, 2> : i32
  nvvm.wgmma.mma_async %l, %l, %sums, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <zero>, <wrapped>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  nvvm.tcgen05.ld %t, %l {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : i32
  return
}

func.func @f3(%t: !llvm.ptr<6>, %l: i64, %i: i32, %go: i1, %lanes: vector<4xi32>, %g: !llvm.ptr<1>) {
  nvvm.tcgen05.mma %t, %l, %l, %i, %go mask = %lanes {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>} : (!llvm.ptr<6>, i64, i64, i32, i1, vector<4xi32>)
  nvvm.wmma.load %g, %i {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 8 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32} : (!llvm.ptr<1>) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

func.func @f4(%sh: !llvm.ptr<3>, %i: i32) {
  nvvm.ldmatrix %sh {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32
  nvvm.stmatrix %sh, %i, %i {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32, i32
  return
}

gpu.module @m [#nvvm.target<O = 3, chip = "sm_90", link = ["a.bc"]>] {
  llvm.func @g0() attributes {nvvm.maxntid = array<i32: 1, 1, 1>} {
    nvvm.elect.sync -> i1
    llvm.return
  }
}
