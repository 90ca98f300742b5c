// RUN: check --format short --split-input-file %s

func.func @f(%k: i32) {
  %0 = index.casts %k : i32 to i64
  return
}
