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
