//! Damaged LLVM IR never makes the reader or the semantics panic.

use std::time::Duration;

use fastrand::Rng;

use super::{llvm, without_solver};
use crate::Prover;

const SEED: &str = r#"%pair = type { i4 , <2 x half> }
declare noundef i4 @g ( i4 range ( i4 0 , 3 ) , ... ) #0
define %pair @src ( i4 noundef %x , <2 x half> nofpclass ( nan ) %v , ptr nonnull %p ) {
entry:
  %a = call i4 ( i4 , ... ) @g ( i4 %x ) , !range !0
  %b = call <2 x half> @llvm.vector.reverse ( <2 x half> %v )
  %c = fcmp nnan olt <2 x half> %b , splat ( half 0xH3C00 )
  %d = bitcast <2 x i1> %c to i2
  %e = shufflevector <2 x half> %v , <2 x half> poison , <2 x i32> < i32 1 , i32 undef >
  %f = call i4 @llvm.smul.fix.i4 ( i4 %a , i4 3 , i32 1 )
  %h = call <2 x half> @llvm.vector.insert ( <2 x half> %e , <1 x half> zeroinitializer , i64 1 )
  switch i2 %d , label %join [ i2 1 , label %other ]
other:
  %q = ptrtoint ptr %p to i4
  %s = select i1 true , { } undef , { } zeroinitializer
  br label %join
join:
  %m = phi i4 [ %f , %entry ] , [ %q , %other ]
  %r = insertvalue %pair { i4 1 , <2 x half> undef } , i4 %m , 0
  ret %pair %r
}
define %pair @tgt ( i4 %x , <2 x half> %v , ptr %p ) {
  ret %pair zeroinitializer
}
attributes #0 = { nounwind memory ( none ) }
!0 = !{ i4 0 , i4 2 }
"#;

#[test]
fn damage_never_panics() {
    let words: Vec<&str> = SEED.split(' ').collect();
    let extremes =
        ["0", "-1", "4294967296", "i0", "i4097", "void", "[0", "=>", "\"", "é", "0x", "1e", "sdiv", "fpext"];
    let prover = Prover::new(without_solver().timeout(Duration::from_millis(20)));
    let (mut random, mut proved) = (Rng::with_seed(5), 0);
    for round in 0..3000 {
        let mut damaged = words.clone();
        for _ in 0..round % 3 {
            let at = random.usize(..damaged.len());
            damaged[at] = match random.u8(..4) {
                0 => "",
                1 => extremes[random.usize(..extremes.len())],
                _ => words[random.usize(..words.len())],
            };
        }
        if round % 3 == 0 && round > 0 {
            damaged.truncate(random.usize(..words.len()));
        }
        let listing = llvm(&damaged.join(" "));
        assert!(round > 0 || listing.diagnostics().is_empty(), "{:?}", listing.diagnostics()[0].1);
        for rewrite in listing.rewrites().unwrap_or_default() {
            prover.prove_rewrite(&rewrite);
            proved += usize::from(matches!(rewrite.subject, crate::listing::Subject::Functions(_)));
        }
    }
    assert!(proved > 50, "only {proved} reached the semantics");
}
