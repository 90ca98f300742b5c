// RUN: check --format short %s

// An op that a project adds is opaque, with or without its prefix.
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %loops = find_loops %root : (!transform.any_op) -> !transform.any_op
  transform.toy.unroll %loops : !transform.any_op
  yield
}
