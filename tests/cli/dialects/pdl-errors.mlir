// RUN: check --split-input-file --format short %s

pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op
}

// -----

pdl.pattern : benefit(1) {
  %op = operation
  rewrite %op {
    %new = operation
  }
}
