// RUN: print %s

omp.private {type = private} @own : i32
omp.declare_reduction @add : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%b : i32)
}

func.func @shared(%p: !llvm.ptr, %q: !llvm.ptr, %i: i32) {
  omp.parallel allocate(%i : i32 -> %p : !llvm.ptr) private(@own %p -> %mine : !llvm.ptr) private_barrier {
    omp.wsloop order(reproducible : concurrent) schedule(guided = %i : i32, simd) reduction(byref @add %q -> %sum : !llvm.ptr) {
      omp.loop_nest (%x, %y) : i32 = (%i, %i) to (%i, %i) inclusive step (%i, %i) collapse(2) {
        omp.atomic.write %mine = %x hint(speculative, contended) memory_order(release) : !llvm.ptr, i32
        omp.yield
      }
    }
    omp.terminator
  }
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(from, close, to) capture(ByRef) -> !llvm.ptr
  omp.target depend(taskdependout -> %q : !llvm.ptr) map_entries(%map -> %there : !llvm.ptr) private(@own %p -> %copy [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  return
}

func.func @tiled(%n: i32) {
  %outer = omp.new_cli
  %inner = omp.new_cli
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%outer) %x : i32 in range(%n) {
    omp.canonical_loop(%inner) %y : i32 in range(%n) {
      omp.terminator
    }
    omp.terminator
  }
  omp.tile (%a, %b) <- (%inner) sizes(%n : i32)
  omp.unroll_heuristic(%b)
  return
}
