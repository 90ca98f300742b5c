; RUN: prove --solver none --format short %s
define i8 @src_typo(i8 %x) {
  %r = udvi i8 %x, 2
  ret i8 %r
}
define i8 @tgt_typo(i8 %x) {
  ret i8 %x
}

define float @src_literal() {
  ret float 1
}
define float @tgt_literal() {
  ret float 0x3FB999999999999A
}

define i8 @src_type(i8 %x) {
  %r = zext i8 %x to i8
  ret i8 %r
}
define i8 @tgt_type(i8 %x) {
  ret i8 %x
}

define i8 @src_signature(i8 %x) {
  ret i8 %x
}
define i8 @tgt_signature(i16 %x) {
  ret i8 0
}

define i8 @src_name(i8 %x) {
  ret i8 %y
}
define i8 @tgt_name(i8 %x) {
  ret i8 %x
}

define i8 @src_dominance(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %v = add i8 1, 2
  br label %b
b:
  ret i8 %v
}
define i8 @tgt_dominance(i1 %c) {
  ret i8 3
}

define i8 @src_phi(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %v = phi i8 [ 3, %a ]
  ret i8 %v
}
define i8 @tgt_phi(i1 %c) {
  ret i8 3
}

define i8 @src_flag(i8 %x) {
  %r = xor nsw i8 %x, 0
  ret i8 %r
}
define i8 @tgt_flag(i8 %x) {
  br label %nowhere
}
