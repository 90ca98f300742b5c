// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `transform-errors.mlir`, and every op with a syntax of its own.

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @pass(!transform.any_op {transform.readonly}) -> !transform.any_op
  transform.named_sequence @act(%it: !transform.any_op {transform.readonly}) {
    transform.print %it : !transform.any_op
    transform.yield
  }

  transform.named_sequence @f0(%op: !transform.any_op) {
    transform.include @pass failures(propagate) (%op) : (!transform.any_op) -> !transform.any_op
    transform.yield
  }

  transform.named_sequence @f1(%op: !transform.any_op) {
    transform.include @act failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @f2(%op: !transform.any_op, %other: !transform.any_op) {
    transform.collect_matching @pass in %op : (!transform.any_op) -> !transform.any_op
    transform.foreach_match in %op @pass -> @act : (!transform.any_op) -> !transform.any_op
    transform.sequence %op : !transform.any_op -> !transform.any_op failures(propagate) {
    ^bb0(%it: !transform.any_op):
      %new = transform.structured.generalize %it : (!transform.any_op) -> !transform.any_op
      transform.yield %other : !transform.any_op
    }
    transform.alternatives %op : !transform.any_op -> !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.yield %it : !transform.any_op
    }
    transform.tune.alternatives<"route"> selected_region = 0 {
      transform.yield
    }
    transform.foreach %op : !transform.any_op -> !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.yield %other : !transform.any_op
    }
    transform.with_pdl_patterns %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.sequence %it : !transform.any_op failures(propagate) {
      ^bb0(%inner: !transform.any_op):
      }
    }
    transform.apply_patterns to %op {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.apply_conversion_patterns to %op {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } : !transform.any_op
    transform.func.cast_and_call @act before %op {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op) -> !transform.any_op
    transform.structured.replace %op {
      arith.constant 1
    } : (!transform.any_op) -> !transform.any_op
    transform.irdl.collect_matching in %op : (!transform.any_op) -> !transform.any_op {
      irdl.dialect @toy {
        irdl.operation @nop
      }
    }
    transform.yield
  }

  transform.named_sequence @f3(%n: !transform.param<i64>, %op: !transform.any_op, %other: !transform.any_op) {
    transform.smt.constrain_params(%n) : (!transform.param<i64>) -> () {
    ^bb0(%it: !smt.int):
      smt.yield
    }
    transform.match.structured %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it {contraction = ["arith.mulf", "arith.addf"]} : !transform.any_op
    }
    transform.match.structured %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.dim %it[0, 1] {parallel} : !transform.any_op
      transform.match.structured.rank %it : (!transform.any_op) -> !transform.param<i64>
    }
    transform.match.structured %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.input %it[0] {permutation} : (!transform.any_op) -> !transform.any_value
      transform.match.structured.init %it[all] : !transform.any_op
    }
    transform.match.structured %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.result %it[0] {any} : (!transform.any_op) -> !transform.any_op
    }
    transform.get_operand %op[0, 1] : (!transform.any_op) -> !transform.any_value
    transform.get_result %op[except(0)] : (!transform.any_op) -> !transform.any_value
    transform.sparse_tensor.match.sparse_inout %op : (!transform.any_op) -> !transform.any_op
    transform.num_associations %op : (!transform.any_op) -> !transform.param<i64>
    transform.split_handle %op {overflow_result = 1} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.affine.simplify_bounded_affine_ops %op with [%other : !transform.any_op] within [0] and [8] : !transform.any_op
    transform.gpu.map_forall_to_blocks %op grid_dims = [2, 1, 1] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }

  transform.named_sequence @f4(%op: !transform.any_op, %other: !transform.any_op) {
    transform.tune.knob<"depth"> = 1 from options = [1, 4] -> !transform.any_param
    transform.bufferization.one_shot_bufferize %op {memcpy_op = "linalg.copy", print_conflicts = true, test_analysis_only = true} : (!transform.any_op) -> !transform.any_op
    transform.structured.bufferize_to_allocation %op {alloc_op = "memref.alloca"} : !transform.any_op
    transform.structured.tile_using_for %op tile_sizes [4, 0, [8]] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.structured.vectorize %op vector_sizes [4, [8]] : !transform.any_op
    transform.structured.fuse %op tile_sizes [4, 8] interchange [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.structured.tile_using_forall %op num_threads [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.split %op after 4 {dimension = 0} : !transform.any_op
    transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 8} : (!transform.any_op) -> !transform.param<i64>
    transform.structured.interchange %op iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    transform.structured.pack_transpose %op with_compute_op(%other) inner_perm = [1, 0] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }

  transform.named_sequence @f5(%op: !transform.any_op, %other: !transform.any_op, %n: !transform.param<i64>, %v: !transform.any_value) {
    transform.structured.pack %op packed_sizes = [4, %other] : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.structured.pack_greedily %op matmul_packed_sizes = [8, 0, 8] matmul_padded_sizes_next_multiple_of = [0, 4, 0] matmul_inner_dims_order = [0, 1, 2] : (!transform.any_op) -> !transform.any_op
    transform.structured.pad %op pad_to_multiple_of [2, 4] {padding_dimensions = [0, 1], nofold_flags = [1], transpose_paddings = [[1, 0]]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.structured.pad_tiling_interface %op to padding_sizes [8] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.promote %op : (!transform.any_op) -> !transform.any_op
    transform.structured.scalarize %op : (!transform.any_op) -> !transform.any_op
    transform.structured.specialize %op : (!transform.any_op) -> !transform.any_op
    transform.apply_registered_pass "inline" with options = {limit = %n} to %op : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
    transform.xegpu.set_desc_layout %op sg_layout = [8, 4] sg_data = [32, 32] : (!transform.any_op) -> !transform.any_op
    transform.xegpu.set_op_layout_attr %op sg_layout = [8, 4] sg_data = [32, 32] : !transform.any_op
    transform.xegpu.set_gpu_launch_threads %op threads = [8, 4, 1] : !transform.any_op
    transform.xegpu.convert_layout %v input_sg_layout = [8, 4] input_sg_data = [32, 32] target_sg_layout = [4, 8] target_sg_data = [32, 32] : (!transform.any_value) -> !transform.any_op
    transform.yield
  }
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @use(%it: !transform.any_op {transform.consumed}) {
    transform.loop.unroll %it {factor = 2} : !transform.any_op
    transform.yield
  }
}

transform.sequence failures(propagate) {
^bb0(%it: !transform.any_op, %n: !transform.any_param):
  transform.loop.unroll %it {factor = 2} : !transform.any_op
}
