// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `omp-errors.mlir`, and every op with a syntax of its own.

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%a: !llvm.ptr, %b: !llvm.ptr):
  omp.yield(%b : !llvm.ptr)
}
omp.private {type = private} @own : i32
omp.declare_reduction @add : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%b : i32)
} atomic {
^bb0(%a: !llvm.ptr, %b: !llvm.ptr):
  omp.yield
}
func.func private @assign(!llvm.ptr, !llvm.ptr)

func.func @f0(%m: memref<i32>, %m2: memref<i32>) {
  omp.atomic.read %m = %m2 memory_order(acquire) : memref<i32>, memref<i32>, i32
  return
}

func.func @f1(%m: memref<i32>, %i: i32, %m2: memref<i32>, %p: !llvm.ptr, %q: !llvm.ptr, %k: i64) {
  omp.atomic.capture {
    omp.atomic.update %m : memref<i32> {
    ^bb0(%old: i32):
      omp.yield(%i : i32)
    }
    omp.atomic.read %m2 = %m : memref<i32>, memref<i32>, i32
  }
  omp.parallel allocate(%i : i32 -> %p : !llvm.ptr) private(@copied %p -> %a : !llvm.ptr) reduction(@add %q -> %b : !llvm.ptr) {
    omp.cancel cancellation_construct_type(parallel)
    omp.terminator
  }
  omp.single copyprivate(%p -> @assign : !llvm.ptr) {
    omp.terminator
  }
  omp.simd aligned(%p : !llvm.ptr -> 32 : i64) safelen(4) simdlen(4) private(@own %p -> %a : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  omp.taskloop grainsize(%i : i32) in_reduction(@add %p -> %a : !llvm.ptr) reduction(@add %q -> %b : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  omp.teams num_teams(%i : i32 to %i : i32) {
    omp.workdistribute {
      omp.terminator
    }
    omp.terminator
  }
  omp.parallel {
    omp.distribute dist_schedule_static dist_schedule_chunk_size(%i : i32) {
      omp.wsloop {
        omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  } {omp.composite}
  omp.loop {
    omp.loop_nest (%x, %y) : i32 = (%i, %i) to (%i, %i) step (%i, %i) collapse(2) tiles(4, 4) {
      omp.yield
    }
  }
  omp.workshare {
    omp.workshare.loop_wrapper {
      omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
        omp.yield
      }
    }
    omp.terminator
  }
  omp.wsloop ordered(1) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.ordered depend_type(dependsink) depend_vec(%k : i64) {doacross_num_loops = 1}
      omp.yield
    }
  }
  omp.wsloop reduction(mod: inscan, @add %p -> %a : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.scan inclusive(%a : !llvm.ptr)
      omp.yield
    }
  }
  omp.sections {
    omp.section {
      omp.cancel cancellation_construct_type(sections)
      omp.terminator
    }
    omp.terminator
  }
  return
}

func.func @f2(%p: !llvm.ptr, %q: !llvm.ptr, %k: i64) {
  omp.taskgroup task_reduction(@add %p -> %a : !llvm.ptr) {
    omp.task depend(taskdependin -> %q : !llvm.ptr) {
      omp.cancellation_point cancellation_construct_type(taskgroup)
      omp.terminator
    }
    omp.terminator
  }
  omp.taskwait depend(taskdependin -> %q : !llvm.ptr)
  omp.allocate_dir (%p : !llvm.ptr) align(8)
  omp.map.bounds extent(%k : i64)
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%map : !llvm.ptr)
  omp.target_data map_entries(%map : !llvm.ptr) {
    omp.terminator
  }
  return
}

func.func @f3(%p: !llvm.ptr, %i: i32) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  omp.target_update map_entries(%map : !llvm.ptr)
  omp.target_exit_data map_entries(%map : !llvm.ptr)
  omp.target host_eval(%i -> %a : i32) {
    omp.teams thread_limit(%a : i32) {
      omp.terminator
    }
    omp.terminator
  }
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%a) %x : i32 in range(%i) {
    omp.canonical_loop(%b) %y : i32 in range(%i) {
      omp.terminator
    }
    omp.terminator
  }
  omp.tile <- (%a, %b) sizes(%i, %i : i32, i32)
  return
}

omp.critical.declare @lock hint(contended, speculative)

omp.declare_mapper @mapper : i32 {
^bb0(%a: !llvm.ptr):
  omp.declare_mapper.info
}
