define i8 @halve(i8 %x) {
  %r = ashr i8 %x, 1
  ret i8 %r
}

define dso_local noundef signext range(i8 0, -128) i8 @clamp(i8 noundef signext %x) #0 {
  %r = tail call i8 @llvm.smax.i8(i8 %x, i8 0)
  ret i8 %r
}

declare i8 @llvm.smax.i8(i8, i8) #0

attributes #0 = { nofree nosync nounwind willreturn memory(none) }
