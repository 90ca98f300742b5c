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

// -----

// One case for each further rule.
func.func @f(%p: !llvm.ptr, %q: !llvm.ptr) {
  omp.taskgroup task_reduction(@f %p -> %a : !llvm.ptr) {
    omp.task depend(taskdependin -> %q : !llvm.ptr) {
      omp.cancellation_point cancellation_construct_type(taskgroup)
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%m: memref<i32>, %i: i32, %m2: memref<i32>) {
  omp.atomic.capture {
    omp.atomic.update %m : memref<i32> {
    ^bb0(%old: i32):
      omp.yield(%i : i32)
    }
    omp.atomic.read %m2 = %m hint(contended) : memref<i32>, memref<i32>, i32
  }
  return
}

// -----

omp.critical.declare @lock hint(nonspeculative, speculative)

// -----

func.func @f(%m: !llvm.ptr, %m2: memref<i32>) {
  omp.atomic.read %m = %m2 memory_order(acq_rel) : !llvm.ptr, memref<i32>, i32
  return
}

// -----

func.func @f(%m: memref<i32>, %i: i32, %m2: memref<i32>) {
  omp.atomic.capture {
    omp.atomic.update %m : memref<i32> {
    ^bb0():
      omp.yield(%i : i32)
    }
    omp.atomic.read %m2 = %m : memref<i32>, memref<i32>, i32
  }
  return
}

// -----

func.func @f(%m: memref<i32>, %i: i32) {
  omp.atomic.capture {
    omp.atomic.update %m : memref<i32> {
    ^bb0(%old: i32):
      omp.yield(%i : i32)
    }
  }
  return
}

// -----

func.func @f(%m: memref<i32>, %i: i32, %m2: memref<i32>) {
  omp.atomic.capture {
    omp.simd %m : memref<i32> {
    ^bb0(%old: i32):
      omp.yield(%i : i32)
    }
    omp.atomic.read %m2 = %m : memref<i32>, memref<i32>, i32
  }
  return
}

// -----

func.func @f(%m: memref<i32>, %i: i32, %m2: memref<i32>) {
  omp.atomic.capture {
    omp.atomic.update %m : memref<i32> {
    ^bb0(%old: i32):
      omp.yield(%i : i32)
    }
    omp.atomic.read %m2 = %m : memref<i32>, memref<i32>
  }
  return
}

// -----

func.func @f(%arg4: i32) {
  "omp.target"(%arg4) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0>}> ({
    "omp.teams"(%arg5) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 1>}> ({
      "omp.terminator"() : () -> ()
    }) : (i32) -> ()
    "omp.terminator"() : () -> ()
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%i: i32) {
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%a) %x : i32 in range(%i) {
    omp.canonical_loop(%a) %y : i32 in range(%i) {
      omp.terminator
    }
    omp.terminator
  }
  omp.tile <- (%a, %b) sizes(%i, %i : i32, i32)
  return
}

// -----

func.func @f(%i: i32) {
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%a) %x : i32 in range(%i) {
    omp.canonical_loop(%b) %y : i32 in range(%i) {
      omp.terminator
    }
    omp.terminator
  }
  omp.unroll_heuristic(%a)
  omp.tile <- (%a, %b) sizes(%i, %i : i32, i32)
  return
}

// -----

func.func @f(%i: i32) {
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%a) %x : i32 in range(%i) {
    omp.canonical_loop(%b) %y : i32 in range(%i) {
      omp.terminator
    }
    omp.terminator
  }
  omp.tile <- (%b) sizes(%i, %i : i32, i32)
  return
}

// -----

func.func @f(%i: i32) {
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%a) %x : i32 in range(%i) {
    omp.canonical_loop(%b) %y : i32 in range(%i) {
      omp.terminator
    }
    omp.terminator
  }
  %c = omp.new_cli
  omp.tile (%c) <- (%a, %b) sizes(%i, %i : i32, i32)
  return
}

// -----

func.func @f(%i: i32) {
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%a) %x : i32 in range(%i) {
    omp.canonical_loop(%b) %y : i32 in range(%i) {
      omp.terminator
    }
    "arith.constant"() {value = 0} : () -> i64
    omp.terminator
  }
  omp.tile <- (%a, %b) sizes(%i, %i : i32, i32)
  return
}

// -----

func.func @f(%i: i32) {
  %a = omp.new_cli
  %b = omp.new_cli
  omp.canonical_loop(%a) %x : i32 in range(%i) {
    omp.canonical_loop(%b) %y : i32 in range(%x) {
      omp.terminator
    }
    omp.terminator
  }
  omp.tile <- (%a, %b) sizes(%i, %i : i32, i32)
  return
}

// -----

func.func @f(%arg38: i32) {
  "omp.teams"(%arg38) <{operandSegmentSizes = array<i32: 0, 0, 0, 1, 0, 0, 0, 0>}> ({
    "omp.workdistribute"() ({
      "omp.terminator"() : () -> ()
    }) : () -> ()
    "omp.terminator"() : () -> ()
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%i: i32) {
  omp.distribute dist_schedule_chunk_size(%i : i32) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  omp.allocate_dir (%p : !llvm.ptr) align(7)
  return
}

// -----

func.func @f() {
  "omp.target"() <{private_maps = array<i64: 0>}> ({
    omp.terminator
  }) : () -> ()
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  "omp.parallel"(%p) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (!llvm.ptr) -> ()
  return
}

// -----

"func.func"() <{function_type = (!llvm.ptr, !llvm.ptr) -> (), sym_name = "assign", sym_visibility = "private"}> ({
}) : () -> ()
func.func @f(%arg54: !llvm.ptr) {
  "omp.single"() <{copyprivate_syms = [@assign], operandSegmentSizes = array<i32: 0, 0, 0, 0>}> ({
    "omp.terminator"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @f(%p: !llvm.ptr, %i: i32) {
  omp.simd nontemporal(%p, %p : !llvm.ptr, !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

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
func.func @f(%p: memref<i32>, %i: i32) {
  omp.wsloop reduction(mod: inscan, @add %p -> %a : memref<i32>) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.scan inclusive(%a : memref<i32>)
      omp.yield
    }
  }
  return
}

// -----

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%a: !llvm.ptr, %b: !llvm.ptr):
  omp.yield(%b : !llvm.ptr)
}
func.func @f(%p: !llvm.ptr, %i: i32) {
  omp.simd private(@copied %p -> %a : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  omp.single copyprivate(%p -> @f : !llvm.ptr) {
    omp.terminator
  }
  return
}

// -----

omp.private {type = private} @own : i32
func.func @f(%p: !llvm.ptr, %i: i32) {
  omp.simd aligned(%p : !llvm.ptr -> 0 : i64) safelen(4) simdlen(4) private(@own %p -> %a : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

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
func.func @f(%i: i32, %p: !llvm.ptr, %q: !llvm.ptr) {
  omp.taskloop grainsize(%i : i32) nogroup in_reduction(@add %p -> %a : !llvm.ptr) reduction(@add %q -> %b : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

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
func.func @f(%i: i32, %p: !llvm.ptr, %q: !llvm.ptr) {
  omp.taskloop grainsize(%i : i32) num_tasks(%i : i32) in_reduction(@add %p -> %a : !llvm.ptr) reduction(@add %q -> %b : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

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
func.func @f(%i: i32, %q: !llvm.ptr) {
  omp.taskloop grainsize(%i : i32) in_reduction(@add %q -> %a : !llvm.ptr) reduction(@add %q -> %b : !llvm.ptr) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

"omp.declare_mapper"() <{sym_name = "mapper", type = i32}> ({
^bb0(%arg0: !llvm.ptr):
  "x"() : () -> ()
}) : () -> ()

// -----

omp.declare_reduction @add : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%b : i32)
} atomic {
^bb0(%a: memref<f32>, %b: memref<f32>):
  omp.yield
}
func.func @f(%p: !llvm.ptr, %q: !llvm.ptr) {
  omp.taskgroup task_reduction(@add %p -> %a : !llvm.ptr) {
    omp.task depend(taskdependin -> %q : !llvm.ptr) {
      omp.cancellation_point cancellation_construct_type(taskgroup)
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%a: !llvm.ptr):
  omp.yield(%b : !llvm.ptr)
}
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
func.func @f(%i: i32, %p: !llvm.ptr, %q: !llvm.ptr) {
  omp.parallel allocate(%i : i32 -> %p : !llvm.ptr) private(@copied %p -> %a : !llvm.ptr) reduction(@add %q -> %b : !llvm.ptr) {
    omp.cancel cancellation_construct_type(parallel)
    omp.terminator
  }
  return
}

// -----

"omp.private"() <{data_sharing_type = #omp<data_sharing_type{type = firstprivate}>, sym_name = "copied", type = i32}> ({
}, {
^bb0(%arg65: !llvm.ptr, %arg66: !llvm.ptr):
  "omp.yield"() : () -> ()
}, {
}) : () -> ()
"omp.declare_reduction"() <{sym_name = "add", type = i32}> ({
}, {
^bb0(%arg64: i32):
  "omp.yield"(%arg64) : (i32) -> ()
}, {
^bb0(%arg62: i32, %arg63: i32):
  "omp.yield"(%arg63) : (i32) -> ()
}, {
^bb0(%arg60: !llvm.ptr, %arg61: !llvm.ptr):
  "omp.yield"() : () -> ()
}, {
}, {
}) : () -> ()
func.func @f(%arg55: i32, %arg56: !llvm.ptr, %arg57: !llvm.ptr) {
  "omp.parallel"(%arg56, %arg55, %arg56, %arg57) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 1, 1>, private_syms = [@copied], reduction_byref = array<i1: false>, reduction_syms = [@add]}> ({
  ^bb0(%arg58: !llvm.ptr, %arg59: !llvm.ptr):
    "omp.cancel"() <{cancel_directive = #omp<cancellationconstructtype parallel>}> : () -> ()
    "omp.terminator"() : () -> ()
  }) : (!llvm.ptr, i32, !llvm.ptr, !llvm.ptr) -> ()
  return
}

// -----

func.func @f(%i: i32) {
  omp.loop {
    omp.loop_nest (%i, %y) : i32 = () to (%i, %i) step (%i, %i) collapse(2) tiles(4, 4) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f() {
  omp.loop {
    "omp.loop_nest"() ({
      omp.yield
    }) : () -> ()
  }
  return
}

// -----

func.func @f(%i: i32) {
  omp.loop {
    omp.loop_nest (%x, %y) : i32 = (%i, %i) to (%i, %i) step (%i, %i) collapse(3) tiles(4, 4) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%arg31: i32) {
  "omp.workshare"() ({
    "omp.workshare.loop_wrapper"() ({
      "omp.loop_nest"(%arg31, %arg31, %arg31) <{tile_sizes = array<i64: 1, 1>}> ({
      ^bb0(%arg32: i32):
        "omp.yield"() : () -> ()
      }) : (i32, i32, i32) -> ()
    }) : () -> ()
    "omp.terminator"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @f(%i: i32) {
  omp.parallel {
    omp.loop_nest (%x, %y) : i32 = (%i, %i) to (%i, %i) step (%i, %i) collapse(2) tiles(4, 4) {
      omp.yield
    }
  }
  return
}

// -----

omp.loop {
  omp.section {
    omp.cancel cancellation_construct_type(sections)
    omp.terminator
  }
  omp.terminator
}

// -----

func.func @f(%i: i32) {
  omp.parallel {
    omp.distribute dist_schedule_static dist_schedule_chunk_size(%i : i32) {
      omp.wsloop {
        omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
          omp.yield
        }
      }
    } {omp.composite}
    omp.terminator
  } {omp.composite}
  return
}

// -----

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
func.func @f(%i: i32, %p: !llvm.ptr, %q: !llvm.ptr) {
  omp.taskloop grainsize(%i : i32) in_reduction(@add %p -> %a : !llvm.ptr) reduction(@add %q -> %b : !llvm.ptr) {
    omp.taskloop (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: i32) {
  omp.parallel {
    omp.distribute dist_schedule_static dist_schedule_chunk_size(%i : i32) {
      omp.wsloop {
        omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  } {}
  return
}

// -----

func.func @f(%i: i32) {
  omp.wsloop {
    omp.loop {
      omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
        omp.yield
      }
    }
  } {omp.composite}
  return
}

// -----

func.func @f(%i: i32) {
  omp.parallel {
    omp.distribute {
      omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
        omp.yield
      }
    }
    omp.distribute {
      omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
        omp.yield
      }
    }
    omp.terminator
  } {omp.composite}
  return
}

// -----

func.func @f(%i: i32) {
  omp.parallel {
    omp.distribute dist_schedule_static dist_schedule_chunk_size(%i : i32) {
      omp.wsloop {
        omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.barrier
    omp.terminator
  } {omp.composite}
  return
}

// -----

func.func @f(%arg8: i64) {
  %4 = "omp.map.bounds"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0>, stride_in_bytes = false}> : () -> !omp.map_bounds_ty
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%map : !llvm.ptr)
  omp.target_data {
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.target_update map_entries(%map : !llvm.ptr)
  omp.target_exit_data map_entries(%map : !llvm.ptr)
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(none) capture(ByRef) -> !llvm.ptr
  omp.target_update map_entries(%map : !llvm.ptr)
  omp.target_exit_data map_entries(%map : !llvm.ptr)
  return
}

// -----

func.func @f() {
  omp.sections {
    omp.single {
      omp.cancel cancellation_construct_type(sections)
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%i: i32) {
  omp.workshare.loop_wrapper {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

omp.sections {
  omp.section {
    omp.cancel cancellation_construct_type(loop)
    omp.terminator
  }
  omp.terminator
}

// -----

func.func @f() {
  omp.sections nowait {
    omp.section {
      omp.cancel cancellation_construct_type(sections)
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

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
func.func @f(%p: !llvm.ptr, %q: !llvm.ptr) {
  omp.taskgroup task_reduction(@add %p -> %a : !llvm.ptr) {
    omp.task depend(taskdependin -> %q : !llvm.ptr) {
      omp.cancellation_point cancellation_construct_type(taskgroup)
      omp.ordered
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%i: i32, %k: i64) {
  omp.taskloop {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.ordered depend_type(dependsink) depend_vec(%k : i64) {doacross_num_loops = 1}
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: i32, %k: i64) {
  omp.wsloop {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.ordered depend_type(dependsink) depend_vec(%k : i64) {doacross_num_loops = 1}
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: i32, %k: i64) {
  omp.wsloop ordered(1) {
    omp.loop_nest (%x) : i32 = (%i) to (%i) step (%i) {
      omp.ordered depend_type(dependsink) depend_vec(%k : i64) {doacross_num_loops = 0}
    }
  }
  return
}

// -----

func.func @f(%m: memref<i32>, %i: i32, %m2: memref<i32>) {
  omp.atomic.capture {
    omp.atomic.update %m : memref<i32> {
    ^bb0(%old: i32):
      omp.scan(%i : i32)
    }
    omp.atomic.read %m2 = %m : memref<i32>, memref<i32>, i32
  }
  return
}

// -----

func.func @f() {
  omp.target {
    omp.teams {
      omp.terminator
    }
    omp.teams {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%i: i32) {
  omp.target host_eval(%i -> %a : i32) {
    omp.parallel num_threads(%a : i32) {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%i: i32) {
  omp.teams num_teams(%i : i32 to %i : i32) {
    omp.workdistribute {
      omp.target_update
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%m: memref<none>, %m2: memref<none>) {
  omp.atomic.read %m = %m2 memory_order(acquire) : memref<none>, memref<none>, i32
  return
}

// -----

func.func @f() {
  omp.workdistribute {
    omp.terminator
  }
  return
}
