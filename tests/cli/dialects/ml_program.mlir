// RUN: print %s | print --lang mlir -

ml_program.global private @scale(2.0 : f32) : f32
ml_program.global public mutable @state : f32

ml_program.subgraph @update() -> f32 {
  %scale = ml_program.global_load_const @scale : f32
  %old, %read = ml_program.global_load_graph @state ordering(() -> !ml_program.token) : f32
  %written = ml_program.global_store_graph @state = %scale ordering(%read -> !ml_program.token) : f32
  ml_program.output %old : f32
}
