// These markers are mere rules: what they set apart belongs together.
// RUN: print %s
!number = i32
// -----
func.func private @f(!number)
