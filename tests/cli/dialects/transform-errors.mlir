// RUN: check --split-input-file --format short %s

// One case for each further rule.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @pass(!transform.any_op {transform.readonly}) -> !transform.any_op
  transform.named_sequence @act(%it: !transform.any_op {transform.readonly}) {
    transform.print %it : !transform.any_op
    transform.yield
  }
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.foreach_match in %op @pass -> @act {actions = []} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.note} {}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f() {
    transform.include @f failures(propagate) () : () -> ()
    transform.yield
  }
}

// -----

module attributes {} {
  transform.named_sequence @use(%it: !transform.any_op {transform.consumed}) {
    transform.loop.unroll %it {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @use(%it: !transform.any_op {transform.consumed, transform.readonly}) {
    transform.loop.unroll %it {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @use(%it: !transform.any_op {transform.readonly}) {
    transform.loop.unroll %it {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @pass(!transform.any_op) -> !transform.any_op
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.collect_matching @pass in %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @act(%it: !transform.any_op) {
    transform.print %it : !transform.any_op
    transform.yield
  }
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.include @act failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func private @pass(!transform.any_op) -> !transform.any_op
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.collect_matching @pass in %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.collect_matching @f in %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @pass(!transform.any_op {transform.consumed}) -> !transform.any_op
  transform.named_sequence @act(%it: !transform.any_op {transform.readonly}) {
    transform.print %it : !transform.any_op
    transform.yield
  }
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.foreach_match in %op @pass -> @act : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.irdl.collect_matching in %op : () -> !transform.any_op {
    irdl.dialect @toy {
      irdl.operation @nop
    }
  }
  return
}

// -----

func.func @f(%op: !transform.any_op, %other: !transform.any_op) {
  transform.foreach %op : !transform.any_op -> !transform.any_op {
  ^bb0(%it: memref<2xf32>):
    transform.yield %other : !transform.any_op
  }
  return
}

// -----

transform.sequence failures(propagate) {
^bb0(%it: !transform.any_op, %n: !transform.any_param):
  transform.loop.unroll %it {factor = 4} : !transform.any_op
  transform.loop.unroll %it {factor = 2} : !transform.any_op
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.match.structured %op : !transform.any_op {
    transform.match.structured.result %it[0] {any} : (!transform.any_op) -> !transform.any_op
  }
  return
}

// -----

"builtin.module"() ({
  "transform.named_sequence"() <{function_type = (!transform.any_op) -> (), sym_name = "f"}> ({
  ^bb0(%arg42: !transform.any_op):
    "a"(%arg42) ({
    ^bb0(%arg43: !transform.any_op):
      "transform.match.structured.body"(%arg43) <{contraction = ["arith.mulf", "arith.addf"]}> : (!transform.any_op) -> ()
      "transform.match.structured.yield"() : () -> ()
    }) : (!transform.any_op) -> ()
    "transform.yield"() : () -> ()
  }) : () -> ()
}) {transform.with_named_sequence} : () -> ()

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.match.structured %op : !transform.any_op {
    ^bb0(%other: !transform.any_op):
      transform.match.structured.result %it[0] {any} : (!transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.match.structured %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it {contraction = []} : !transform.any_op
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.match.structured %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.input %it[0] {raw_position_list = array<i64: 2, 0, 1>, permutation} : (!transform.any_op) -> !transform.any_value
      transform.match.structured.init %it[all] : !transform.any_op
    }
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.match.structured %op : !transform.any_op {
  ^bb0(%it: !transform.any_op):
    transform.match.structured.result %it[0] : (!transform.any_op) -> !transform.any_op
  }
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.get_result %op[except(0)] {is_all} : (!transform.any_op) -> !transform.any_value
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.get_operand %op[0, 1] {is_all} : (!transform.any_op) -> !transform.any_value
  return
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.get_operand %op[1, 1] : (!transform.any_op) -> !transform.any_value
  return
}

// -----

"builtin.module"() ({
  "transform.named_sequence"() <{function_type = (!transform.param<i64>, !transform.any_op) -> (), sym_name = "f"}> ({
  ^bb0(%arg7: !transform.param<i64>, %arg8: !transform.any_op):
    %2 = "transform.apply_registered_pass"(%arg8, %arg7) <{pass_name = "inline"}> : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
    "transform.yield"() : () -> ()
  }) : () -> ()
}) {transform.with_named_sequence} : () -> ()

// -----

func.func @f(%op: !transform.any_op) {
  transform.num_associations %op : (!transform.any_op) -> !transform.param<f16>
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.num_associations %op : (!transform.any_op) -> !transform.param<i8>
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.split_handle %op {overflow_result = 3} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
  return
}

// -----

func.func @f(%op: !transform.any_op, %other: !transform.any_op) {
  transform.affine.simplify_bounded_affine_ops %op with [%other : !transform.any_op] within [0] and [] : !transform.any_op
  return
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.gpu.map_forall_to_blocks %op grid_dims = [2, 1, 1] {grid_dims = array<i64: 1, 1>} : (!transform.any_op) -> !transform.any_op
  return
}

// -----

func.func @f() {
  transform.tune.knob<"depth"> = 1 from options = [4] -> !transform.any_param
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.bufferization.one_shot_bufferize %op {memcpy_op = "linalg.copy", print_conflicts = true} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.structured.fuse %op tile_sizes [8] interchange [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
  return
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.structured.tile_using_forall %op num_threads [] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
  return
}

// -----

"builtin.module"() ({
  "transform.named_sequence"() <{function_type = (!transform.any_op) -> (), sym_name = "f"}> ({
  ^bb0(%arg21: !transform.any_op):
    %13 = "transform.structured.split"(%arg21, %arg21) <{dimension = 0 : i64, static_chunk_sizes = 4 : i64}> : (!transform.any_op, !transform.any_op) -> !transform.any_op
    "transform.yield"() : () -> ()
  }) : () -> ()
}) {transform.with_named_sequence} : () -> ()

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    "transform.structured.continuous_tile_sizes"(%op) <{dimension = 0, target_size = 8}> : (!transform.any_op) -> (!transform.any_op, !transform.param<i64>)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op, %other: !transform.any_op) {
    transform.structured.pack_transpose %op with_compute_op(%other) : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.structured.pack_greedily %op matmul_packed_sizes = [8, 1, 8] matmul_padded_sizes_next_multiple_of = [0, 4, 0] matmul_inner_dims_order = [0, 1, 2] : (!transform.any_op) -> !transform.any_op
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.structured.bufferize_to_allocation %op {alloc_op = "x"} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.structured.tile_using_for %op tile_sizes [4, 0, [8]] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.structured.tile_using_for %op tile_sizes [4, 0, [8]] {static_sizes = array<i64>} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.structured.interchange %op iterator_interchange = [1, 1] : (!transform.any_op) -> !transform.any_op
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.structured.pad %op pad_to_multiple_of [2, 4] {padding_dimensions = [0, 1], nofold_flags = [7], transpose_paddings = [[1, 0]]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.structured.pad %op pad_to_multiple_of [2, 4] {padding_dimensions = [-1, 1], nofold_flags = [1], transpose_paddings = [[1, 0]]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @f(%op: !transform.any_op) {
  transform.structured.pad %op pad_to_multiple_of [2, 4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.alternatives %op : !transform.any_op -> !transform.any_op {
    ^bb0(%more: !transform.any_op, %it: !transform.any_op):
      transform.yield %it : !transform.any_op
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f() {
    transform.tune.alternatives<"route"> selected_region = 7 {
      transform.yield
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.apply_conversion_patterns to %op {
      transform.apply_conversion_patterns.dialect_to_llvm "tosa"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.func.cast_and_call before %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.irdl.collect_matching in %op : (!transform.any_op) -> !transform.any_op {
      irdl.dialect @toy {}
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @act(%it: !transform.any_op {transform.readonly}) {
    transform.print %it : !transform.any_op
    transform.yield
  }
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.func.cast_and_call @act before %op {
      transform.apply_patterns.canonicalization
    } : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

transform.sequence failures(propagate) {
^bb0():
  transform.loop.unroll %it {factor = 2} : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%it: !transform.any_op, %n: i32):
  transform.loop.unroll %it {factor = 2} : !transform.any_op
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f() {
    transform.sequence failures(propagate) {
    ^bb0(%it: !transform.any_op):
      transform.sequence failures(propagate) {
      ^bb0(%inner: !transform.any_op):
      }
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    "transform.sequence"(%op) <{failure_propagation_mode = 1 : i32, operandSegmentSizes = array<i32: 0, 1>}> ({
    ^bb0(%it: !transform.any_op):
      transform.yield
    }) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

transform.with_pdl_patterns {
^bb0(%it: !transform.any_op):
  transform.with_pdl_patterns %it : !transform.any_op {
  ^bb0(%inner: !transform.any_op):
  }
}

// -----

transform.with_pdl_patterns {
^bb0(%it: !transform.any_op):
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.apply_conversion_patterns to %op {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
    } with type_converter {} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.structured.replace %op {
      arith.constant 1 {value = []}
    } : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !transform.any_op) {
    transform.structured.replace %op {
      scf.execute_region {
      scf.yield
      }
    } : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%n: !transform.param<i64>) {
    transform.smt.constrain_params(%n) : (!transform.param<i64>) -> () {
    ^bb0(%it: !smt.int):
      arith.constant 1
      smt.yield
    }
    transform.yield
  }
}

// -----

func.func @f() {
  transform.smt.constrain_params() : () -> () {
  ^bb0(%it: !smt.int):
    smt.yield
  }
  return
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%n: !transform.param<i64>) {
    transform.smt.constrain_params(%n) : (!transform.param<i64>) -> () {
    ^bb0(%it: !transform.any_value):
      smt.yield
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.sequence failures(propagate) {
  ^bb0(%it: !transform.any_op):
    transform.named_sequence @inner() {
      transform.yield
    }
  }
}
