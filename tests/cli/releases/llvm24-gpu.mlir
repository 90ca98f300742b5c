// RUN: print %s
func.func @f(%x: f32, %i: i32, %v: vector<2xindex>, %h: vector<4xf16>, %w: vector<4xf32>, %buffer: !llvm.ptr<8>, %n: index) {
  gpu.barrier memfence [#gpu.address_space<workgroup>] scope <subgroup>
  %down = arith.addf %x, %x downward fastmath<nnan> : f32
  %wide = arith.extui %i nneg : i32 to i64
  %less:2 = arith.subui_extended %i, %i : i32, i1
  %parts:2 = affine.delinearize_index %v into (4, 8) : vector<2xindex>, vector<2xindex>
  %whole = affine.linearize_index [%parts#0, %parts#1] by (4, 8) : vector<2xindex>
  %sum = vector.multi_reduction <add>, %w, %x fastmath<nnan> [0] : vector<4xf32> to f32
  %product = rocdl.mfma.f32.16x16x16f16 %h, %h, %w, 1, 2, none : (vector<4xf16>, vector<4xf16>, vector<4xf32>) -> vector<4xf32>
  %loaded = rocdl.raw.ptr.buffer.load %buffer, %i, %i, 1 : f32
  rocdl.sched.barrier all_vmem|valu
  %wave = rocdl.wave.id : i32
  scf.parallel unsigned (%at) = (%n) to (%n) step (%n) {
  }
  return
}
llvm.mlir.global external thread_local(localexec) @near() : i32
llvm.mlir.global external thread_local @far() : i32
gpu.module @kernels {
  "gpu.func"() <{function_type = () -> (), kernel, sym_name = "k", workgroup_attributions = 0 : i64}> ({
    gpu.return
  }) : () -> ()
}
