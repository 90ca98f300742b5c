#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| irglot_fuzz::document(bytes, irglot::Language::Relay));
