; What the prover has no meaning for is unknown, even where the two sides are alike.
; RUN: prove --solver none --format short %s
define i8 @src_memory(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_memory(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define void @src_loop() {
  ret void
}
define void @tgt_loop() {
  br label %again
again:
  br label %again
}

define half @src_reassoc(half %a, half %b, half %c) {
  %ab = fadd reassoc half %a, %b
  %r = fadd reassoc half %ab, %c
  ret half %r
}
define half @tgt_reassoc(half %a, half %b, half %c) {
  %bc = fadd reassoc half %b, %c
  %r = fadd reassoc half %a, %bc
  ret half %r
}

define half @src_added_flag(half %a) {
  %r = fdiv half %a, 3.0
  ret half %r
}
define half @tgt_added_flag(half %a) {
  %r = fdiv arcp half %a, 3.0
  ret half %r
}

define half @src_sine() {
  %r = call half @llvm.sin.f16(half 0.0)
  ret half %r
}
define half @tgt_sine() {
  ret half 0.0
}

define i64 @src_intrinsic() {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}
define i64 @tgt_intrinsic() {
  ret i64 1
}

define float @src_flush(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret float %x
}
define float @tgt_flush(float %x) {
  ret float %x
}

define void @src_promise() {
  call void @g()
  ret void
}
define void @tgt_promise() nounwind {
  call void @g()
  ret void
}

define i32 @src_library(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_library(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}
