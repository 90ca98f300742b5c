//! How the built-in dialects, and those that only store them, are encoded in bytecode.

mod llvm;
mod mosaic;
mod quant;
mod sdy;
mod stablehlo;
mod vhlo;

use irglot_mlir::bytecode::Encodings;

/// What reading bytecode needs besides the [`registry`](crate::registry).
pub fn encodings() -> Encodings {
    Encodings {
        dialects: &[
            &stablehlo::Chlo,
            &llvm::Llvm,
            &quant::Quant,
            &sdy::Sdy,
            &mosaic::Mosaic("stable_mosaic"),
            &mosaic::Mosaic("stable_mosaic_gpu"),
            &stablehlo::StableHlo,
            &vhlo::Vhlo,
        ],
        layouts: &[
            include_str!("../../definitions/bytecode/llvm-project.layouts"),
            include_str!("../../definitions/bytecode/openxla.layouts"),
        ],
    }
}
