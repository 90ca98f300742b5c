// RUN: print %s | print --lang mlir -

!op = !transform.any_op
!param = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @look(%root: !op {transform.readonly}) {
    transform.match.structured %root : !op {
    ^bb0(%it: !op):
      transform.match.structured.dim %it[except(0, -1)] {parallel} : !op
      %sizes = transform.match.structured.dim %it[all] : (!op) -> !param
    }
    transform.yield
  }
  transform.named_sequence @main(%root: !op {transform.consumed}, %n: !param {transform.readonly}) {
    %0 = transform.apply_registered_pass "inline" with options = {limit = %n, levels = [1, %n], "is-fast" = true}
      to %root : (!op, !param, !param) -> !op
    %1 = transform.structured.split %0 after %n {dimension = 0} : !op, !param
    %2:3 = transform.structured.multitile_sizes %1 {dimension = 0, target_size = 7} : (!op) -> !param
    %3:2 = transform.structured.tile_using_forall %1 tile_sizes *(%n) : (!op, !param) -> (!op, !op)
    transform.sequence %3#0, %n : (!op, !param) failures(suppress) {
    ^bb0(%tiled: !op, %size: !param):
    }
    transform.tune.alternatives<"route"> selected_region = 1 {
    }, {
    }
    transform.yield
  }
  transform.named_sequence @pass(%root: !op {transform.readonly}) -> !op {
    transform.yield %root : !op
  }
  transform.named_sequence private @other(!op {transform.readonly}) -> !op
  transform.sequence failures(propagate) {
  ^bb0(%root: !op):
    %0 = transform.foreach_match in %root @pass -> @look, @other -> @look : (!op) -> !op
    transform.yield
  }
}
