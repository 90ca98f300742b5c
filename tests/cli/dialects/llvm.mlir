// RUN: print %s

#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#scope = #llvm.di_subprogram<compileUnit = #unit, name = "sum", file = #file, subprogramFlags = "Definition|Optimized">
#total = #llvm.di_local_variable<scope = #scope, name = "total", type = #int>
#root = #llvm.tbaa_root<id = "C">
#scalar = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#access = #llvm.tbaa_tag<base_type = #scalar, access_type = #scalar, offset = 0>
!pair = !llvm.struct<"pair", packed (i32, array<2 x ptr<1>>)>

llvm.comdat @groups {
  llvm.comdat_selector @any any
}
llvm.mlir.global private unnamed_addr constant @greeting("hi\00")
llvm.mlir.global weak hidden thread_local @count(7 : i32) comdat(@groups::@any) {alignment = 4} : i32
llvm.mlir.global @first() : !llvm.ptr {
  %0 = llvm.mlir.addressof @count : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias internal @other : i32 {
  %0 = llvm.mlir.addressof @count : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @log(!llvm.ptr {llvm.nonnull}, ...) -> (i32 {llvm.range = #llvm.constant_range<i32, -1, 100>})
llvm.func @types(!llvm.struct<"a", (struct<"b", (struct<"a">)>)>, !llvm.struct<"hidden", opaque>, !llvm.target<"spirv.Image", f32, 1, 2>)

llvm.func internal fastcc @sum(%p: !llvm.ptr, %n: i32, %pair: !pair, %v: vector<4xf32>) -> i32 vscale_range(1, 4) attributes {personality = @log} {
  %slot = llvm.alloca %n x !pair {alignment = 0} : (i32) -> !llvm.ptr
  %field = llvm.getelementptr inbounds %slot[%n, 1, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !pair
  %x = llvm.load %field atomic acquire {alignment = 4, tbaa = [#access]} : !llvm.ptr -> i32
  %y = llvm.extractvalue %pair[0] : !pair
  %z = llvm.add %x, %y overflow<nsw> : i32
  %less = llvm.icmp "slt" %z, %n : i32
  %swap = llvm.cmpxchg %p, %x, %y acq_rel monotonic : !llvm.ptr, i32
  %half = llvm.shufflevector %v, %v [0, 5] : vector<4xf32>
  llvm.intr.dbg.value #total #llvm.di_expression<[DW_OP_LLVM_convert(32, DW_ATE_signed)]> = %z : i32
  %said = llvm.call tail @log(%p, %z) vararg(!llvm.func<i32 (ptr, ...)>) ["cold"(%n : i32)] : (!llvm.ptr, i32 {llvm.signext}) -> i32
  llvm.call_intrinsic "llvm.donothing"() : () -> ()
  llvm.switch %z : i32, ^try [-1: ^done(%x : i32), 2: ^jump]
^jump:
  llvm.indirectbr %p : !llvm.ptr, [^try, ^done(%y : i32)]
^try:
  llvm.invoke %p(%z) to ^done(%z : i32) unwind ^catch : !llvm.ptr, (i32) -> ()
^catch:
  %thrown = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %thrown : !llvm.struct<(ptr, i32)>
^done(%result: i32):
  llvm.return %result : i32
}
