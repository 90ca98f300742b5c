#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| irglot_fuzz::proof(bytes));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    irglot_fuzz::mutate(data, size, max_size, seed)
});
