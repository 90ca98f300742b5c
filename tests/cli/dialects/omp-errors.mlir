// RUN: check --split-input-file --format short %s

func.func @f(%i: i32, %m: memref<f32>) {
  omp.atomic.write %m = %i : memref<f32>, i32
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  omp.atomic.write %p = %i hint(contended, uncontended) : !llvm.ptr, i32
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  omp.atomic.read %p = %p : !llvm.ptr, !llvm.ptr, i32
  return
}

// -----

func.func @f() {
  omp.cancel cancellation_construct_type(parallel)
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  omp.scan inclusive(%p : !llvm.ptr)
  return
}

// -----

func.func @f(%i: i32) {
  omp.simd safelen(2) simdlen(4) {
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: i32) {
  omp.wsloop {
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  } {omp.composite}
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  omp.wsloop reduction(@missing %p -> %q : !llvm.ptr) {
    omp.loop_nest (%k) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i8) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%0 : !llvm.ptr)
  return
}

// -----

func.func @f() {
  %0 = omp.new_cli
  omp.unroll_heuristic(%0)
  return
}

// -----

omp.private {type = firstprivate} @p : i8

// -----

func.func @f() {
  omp.parallel {
    omp.teams {
      omp.terminator
    }
    omp.terminator
  }
  return
}
