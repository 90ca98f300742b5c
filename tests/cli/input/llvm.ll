; RUN: check %s
define i32 @f(i32 %a) {
  ret i32 %a
}
; RUN: fmt --check %s
