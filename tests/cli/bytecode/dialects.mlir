// The encodings of quant and llvm, and native properties.
// RUN: diff %s dialects.mlirbc
// RUN: print dialects.mlirbc
#file = #llvm.di_file<"a.c" in "/src">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 0>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, flags = Vector, elements = #llvm.di_subrange<count = 4>>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "f", file = #file, line = 3,
  subprogramFlags = Definition, type = <types = #pointer, #array>>
#variable = #llvm.di_local_variable<scope = #llvm.di_lexical_block<scope = #function, line = 4>, name = "x", arg = 1, type = #int>
llvm.func @f(%x: i32, %p: !llvm.ptr) {
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_plus_uconst(4), DW_OP_deref]> = %x : i32
  %0 = llvm.add %x, %x overflow<nuw> : i32
  %1 = llvm.getelementptr inbounds %p[%0] : (!llvm.ptr, i32) -> !llvm.ptr, i8
  llvm.br ^end {loop_annotation = #llvm.loop_annotation<mustProgress = true, unroll = <count = 2 : i32>>}
^end:
  llvm.return
}
func.func private @quantized(!quant.any<i8<-7:7>>, !quant.any<u4:f32>, !quant.calibrated<f32<-1.0:2.0>>,
  !quant.uniform<u8:f32, 0.5:3>, tensor<2x2x!quant.uniform<i8:f32:1, {0.5:1, 2.0}>>,
  tensor<2x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{0.5:1, 2.0}, {1.0, 4.0:-1}}>>)
func.func @load(%p: !ptr.ptr<#ptr.generic_space>) -> f32 {
  %0 = ptr.load volatile %p alignment = 4 : !ptr.ptr<#ptr.generic_space> -> f32
  return %0 : f32
}
"t.unregistered"() <{own = 1}> : () -> ()
// No rule may tell ops apart by their spans, which those of bytecode lack.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @first() { transform.yield }
  transform.named_sequence @second() {
    transform.include @first failures(propagate) () : () -> ()
    transform.yield
  }
}
