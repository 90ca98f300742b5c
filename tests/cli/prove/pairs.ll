; RUN: prove --solver none %s
; RUN: prove --solver none --format json %s
define i8 @src(i8 %x) {
  %half = udiv i8 %x, 2
  ret i8 %half
}

define i8 @tgt(i8 %x) {
  %half = lshr i8 %x, 1
  ret i8 %half
}

define i4 @src_branch(i1 noundef %c, i4 noundef %x) {
entry:
  br i1 %c, label %divide, label %join
divide:
  %q = udiv i4 7, %x
  br label %join
join:
  %r = phi i4 [ %q, %divide ], [ 0, %entry ]
  ret i4 %r
}

define i4 @tgt_branch(i1 noundef %c, i4 noundef %x) {
  %q = udiv i4 7, %x
  %r = select i1 %c, i4 %q, i4 0
  ret i4 %r
}

define i4 @increment_src(i4) {
  %2 = add i4 %0, 1
  ret i4 %2
}

define i4 @increment_tgt(i4) {
  %2 = add nsw i4 %0, 1
  ret i4 %2
}

define i4 @src1(i4 %x) {
  %r = udiv i4 %x, 0
  ret i4 %r
}

define i4 @tgt1(i4 %x) {
  ret i4 5
}

define i4 @src_alone() {
  ret i4 0
}
