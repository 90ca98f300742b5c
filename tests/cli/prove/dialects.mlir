// Each `@tgt_wrong…` is wrong, and the others are right.
// RUN: prove --solver none --format short --disable-undef-input %s
func.func @src_if(%c: i1, %x: i4) -> (i4, i1) {
  %r:2 = scf.if %c -> (i4, i1) {
    %sum, %carry = arith.addui_extended %x, %x : i4, i1
    scf.yield %sum, %carry : i4, i1
  } else {
    scf.yield %x, %c : i4, i1
  }
  return %r#0, %r#1 : i4, i1
}
func.func @tgt_if(%c: i1, %x: i4) -> (i4, i1) {
  %zero = arith.constant 0 : i4
  %amount = arith.extui %c : i1 to i4
  %shifted = arith.shli %x, %amount : i4
  %negative = arith.cmpi slt, %x, %zero : i4
  cf.cond_br %c, ^end(%negative : i1), ^end(%c : i1)
^end(%carry: i1):
  return %shifted, %carry : i4, i1
}

func.func @src_switch(%x: i4) -> i4 {
  %one = arith.constant 1 : i4
  cf.switch %x : i4, [default: ^end(%x : i4), 0: ^end(%one : i4), 1: ^end(%one : i4)]
^end(%r: i4):
  return %r : i4
}
llvm.func @tgt_switch(%x: i4) -> i4 {
  %one = llvm.mlir.constant(1 : i4) : i4
  %r = llvm.intr.umax(%x, %one) : (i4, i4) -> i4
  llvm.return %r : i4
}

func.func @src_division() -> (i4, i4, i4, i4) {
  %a = arith.constant -7 : i4
  %b = arith.constant 2 : i4
  %floor = arith.floordivsi %a, %b : i4
  %ceiling = arith.ceildivsi %a, %b : i4
  %low, %high = arith.mulsi_extended %a, %b : i4
  return %floor, %ceiling, %low, %high : i4, i4, i4, i4
}
func.func @tgt_division() -> (i4, i4, i4, i4) {
  %v = arith.constant dense<[-4, -3, 2, -1]> : vector<4xi4>
  %r:4 = vector.to_elements %v : vector<4xi4>
  return %r#0, %r#1, %r#2, %r#3 : i4, i4, i4, i4
}

func.func @src_vector(%v: vector<2xi2>, %x: i2) -> (vector<2xi2>, i2) {
  %grid = vector.broadcast %v : vector<2xi2> to vector<3x2xi2>
  %changed = vector.insert %x, %grid[2, 0] : i2 into vector<3x2xi2>
  %row = vector.extract %changed[2] : vector<2xi2> from vector<3x2xi2>
  %swapped = vector.shuffle %row, %row [1, 2] : vector<2xi2>, vector<2xi2>
  %largest = vector.reduction <maxsi>, %v : vector<2xi2> into i2
  return %swapped, %largest : vector<2xi2>, i2
}
func.func @tgt_vector(%v: vector<2xi2>, %x: i2) -> (vector<2xi2>, i2) {
  %e:2 = vector.to_elements %v : vector<2xi2>
  %r = vector.from_elements %e#1, %x : vector<2xi2>
  %largest = arith.maxsi %e#0, %e#1 : i2
  return %r, %largest : vector<2xi2>, i2
}

llvm.func @src_llvm(%x: i4 {llvm.range = #llvm.constant_range<i4, 1, 4>}) -> !llvm.struct<(i4, i1)> {
  %r = "llvm.intr.uadd.with.overflow"(%x, %x) : (i4, i4) -> !llvm.struct<(i4, i1)>
  llvm.call @log(%x) : (i4) -> ()
  llvm.return %r : !llvm.struct<(i4, i1)>
}
llvm.func @tgt_llvm(%x: i4) -> !llvm.struct<(i4, i1)> {
  %sum = llvm.add %x, %x overflow<nsw, nuw> : i4
  %zero = llvm.mlir.zero : !llvm.struct<(i4, i1)>
  %r = llvm.insertvalue %sum, %zero[0] : !llvm.struct<(i4, i1)>
  llvm.call @log(%x) : (i4) -> ()
  llvm.return %r : !llvm.struct<(i4, i1)>
}
llvm.func @log(i4)

func.func @src_lowering(%x: f16) -> (i1, f16) {
  %nan = arith.cmpf uno, %x, %x : f16
  %size = math.absf %x fastmath<ninf> : f16
  return %nan, %size : i1, f16
}
func.func @tgt_lowering(%x: f16) -> (i1, f16) {
  %nan = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f16) -> i1
  %size = llvm.intr.fabs(%x) {fastmathFlags = #llvm.fastmath<ninf>} : (f16) -> f16
  return %nan, %size : i1, f16
}

func.func @src_wrong_flag(%x: i4) -> i4 {
  %r = arith.muli %x, %x overflow<nuw> : i4
  return %r : i4
}
func.func @tgt_wrong_flag(%x: i4) -> i4 {
  %r = llvm.mul %x, %x overflow<nsw> : i4
  return %r : i4
}

func.func @src_wrong_count(%x: i4) -> i4 {
  %r = math.ctlz %x : i4
  return %r : i4
}
func.func @tgt_wrong_count(%x: i4) -> i4 {
  %r = "llvm.intr.ctlz"(%x) <{is_zero_poison = true}> : (i4) -> i4
  return %r : i4
}

func.func @src_wrong_fast_math(%x: f16) -> f16 {
  %r = arith.negf %x fastmath<nsz, ninf> : f16
  return %r : f16
}
func.func @tgt_wrong_fast_math(%x: f16) -> f16 {
  %r = llvm.fneg %x {fastmathFlags = #llvm.fastmath<nnan>} : f16
  return %r : f16
}

func.func @src_wrong_rounding(%x: f32) -> f16 {
  %r = arith.truncf %x downward : f32 to f16
  return %r : f16
}
func.func @tgt_wrong_rounding(%x: f32) -> f16 {
  %r = arith.truncf %x : f32 to f16
  return %r : f16
}

module @narrow attributes {dlti.dl_spec = #dlti.dl_spec<index = 4 : i32, "dlti.endianness" = "big">} {
  func.func @src(%x: index) -> (i8, vector<1xi4>) {
    %wide = arith.index_castui %x : index to i8
    %pair = arith.constant dense<[1, 0]> : vector<2xi2>
    %joined = vector.bitcast %pair : vector<2xi2> to vector<1xi4>
    return %wide, %joined : i8, vector<1xi4>
  }
  func.func @tgt(%x: index) -> (i8, vector<1xi4>) {
    %same = arith.index_cast %x : index to i4
    %wide = arith.extui %same : i4 to i8
    %joined = arith.constant dense<4> : vector<1xi4>
    return %wide, %joined : i8, vector<1xi4>
  }
}
