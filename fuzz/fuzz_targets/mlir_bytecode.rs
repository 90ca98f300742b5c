#![no_main]

// Without the mutator of words, which knows nothing of lengths.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| irglot_fuzz::document(bytes, irglot::Language::Mlir));
