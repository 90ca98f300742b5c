; RUN: prove --solver none %s after.ll
; RUN: prove --format short %s
source_filename = "clamp.c"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@table = dso_local constant [2 x i8] c"\01;"

; Function Attrs: nounwind
define dso_local signext i8 @clamp(i8 noundef signext %x) local_unnamed_addr #0 !dbg !1 {
    #dbg_value(i8 %x, !1, !DIExpression(), !1)
  %low = icmp slt i8 %x, 0, !dbg !1
  %r = select i1 %low, i8 0, i8 %x, !prof !0
  ret i8 %r
}

define i8 @halve(i8 %x) {
  %r = sdiv i8 %x, 2
  ret i8 %r
}

define void @dropped() {
  ret void
}

attributes #0 = { nounwind "frame-pointer"="all" }

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{}
