//! Names the format of a file by its first bytes.

/// Whether a file is text shows within this many bytes.
const HEAD: usize = 256;

/// What kind of file some bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// UTF-8, perhaps with bytes of another encoding in its comments and strings.
    Text,
    /// UTF-16 with a byte-order mark.
    Utf16,
    /// MLIR's bytecode, which StableHLO's portable artifacts are too.
    MlirBytecode,
    /// LLVM's bitcode.
    LlvmBitcode,
    /// An executable or an object file.
    Elf,
    /// An xz archive.
    Xz,
    /// A bzip2 archive.
    Bzip2,
    /// A zip archive.
    Zip,
    /// Binary data that starts as a protobuf does whose field 1 has a length, such as an HLO module.
    Protobuf,
    /// Any other binary data. A FlatBuffer need have no magic number, and so is this.
    Binary,
}

impl Format {
    /// The format of a file that starts with `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Self::Utf16,
            [b'M', b'L', 0xEF, b'R', ..] => Self::MlirBytecode,
            [b'B', b'C', 0xC0, 0xDE, ..] => Self::LlvmBitcode,
            [0x7F, b'E', b'L', b'F', ..] => Self::Elf,
            [0xFD, b'7', b'z', b'X', b'Z', ..] => Self::Xz,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2,
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            _ if !has_control_bytes(bytes) => Self::Text,
            [b'\n', ..] => Self::Protobuf,
            _ => Self::Binary,
        }
    }

    /// Whether a text can be read from it.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Utf16)
    }
}

fn has_control_bytes(bytes: &[u8]) -> bool {
    // A crash leaves zeros at the end of a text. A bell ends a terminal's title, and an escape starts a colour.
    let head = bytes.iter().take(HEAD).rev().skip_while(|&&byte| byte == 0);
    head.filter(|byte| matches!(byte, 0..=6 | 8 | 0x0E..=0x1A | 0x1C..=0x1F)).count() >= 4
}
