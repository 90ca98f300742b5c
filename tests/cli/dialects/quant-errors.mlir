// RUN: check --split-input-file --format short %s

func.func private @f(!quant.any<i40>)

// -----

func.func private @f(!quant.any<u8<-1:9>>)

// -----

func.func private @f(!quant.uniform<i8:f16, 70000.0>)

// -----

func.func private @f(!quant.uniform<i8:f32:{0:0}, {1.0}>)

// -----

func.func private @f(!quant.uniform<i8:f32:{0:1}, {{1.0}, 2.0}>)

// -----

func.func private @f(!quant.calibrated<f32<1.0:0.5>>)

// -----

func.func @f(%x: tensor<4xf32>) {
  %0 = quant.qcast %x : tensor<4xf32> to tensor<4x!quant.uniform<i8:f16, 1.0>>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  %0 = quant.qcast %x : tensor<4xf32> to tensor<4x!quant.uniform<i8:f32:0, {1.0, 2.0}>>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  %0 = quant.qcast %x : tensor<4xf32> to tensor<4x!quant.uniform<i8:f32:{0:3}, {1.0}>>
  return
}

// -----

// One case for each further rule.
func.func @f(!quant.calibrated<f32<0.5:6.0>>, !quant.any<u4:f32>)

// -----

func.func @f(%n: tensor<2x4xi8>) {
  quant.scast %n : tensor<2x4xi8> to tensor<2x4x!quant.uniform<ui8:f32:{0:1, 1:2}, {{1.0, 2.0}, {3.0, 4.0}}>>
  return
}

// -----

func.func @f(%f: f32) {
  quant.qcast %f : f32 to !quant.uniform<i8:f32:0, {0.5, 0.25}>
  return
}

// -----

func.func @f(%n: tensor<*xi8>) {
  quant.scast %n : tensor<*xi8> to tensor<*x!quant.uniform<i8:f32:{0:1, 1:2}, {{1.0, 2.0}, {3.0, 4.0}}>>
  return
}

// -----

func.func @f(%n: tensor<0x4xi8>) {
  quant.scast %n : tensor<0x4xi8> to tensor<0x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{1.0, 2.0}, {3.0, 4.0}}>>
  return
}

// -----

func.func @f(%n: tensor<2x4xi8>) {
  quant.scast %n : tensor<2x4xi8> to tensor<2x4x!quant.uniform<i8:f32:{3:1, 1:2}, {{1.0, 2.0}, {3.0, 4.0}}>>
  return
}

// -----

func.func @f(%n: tensor<2x4xi8>) {
  quant.scast %n : tensor<2x4xi8> to tensor<2x4x!quant.uniform<i8:f32:{0:2, 1:2}, {{1.0, 2.0}, {3.0, 4.0}}>>
  return
}

// -----

func.func @f(%x: tensor<2x4xf32>) {
  quant.qcast %x : tensor<2x4xf32> to tensor<2x4x!quant.uniform<i8<100:100>:f32:0, {0.5, 0.25:3}>>
  return
}

// -----

func.func @f(%x: tensor<2x4xf32>) {
  quant.scast %x : tensor<2x4xi8> to tensor<2x4x!quant.uniform<i8:f32:{0:1, -2:2}, {{1.0, 2.0}, {3.0, 4.0}}>>
  return
}
