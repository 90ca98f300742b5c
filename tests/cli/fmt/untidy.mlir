// RUN: fmt --diff %s
func.func @twice(%side : f32)->f32{
// double the side
%total   = arith.addf
     %side,%side : f32   // aligned
	"t.op"() ({ 
^bb0(%a:i32):
%x:2=toy.pair( %a ) {s = "a  b", t = #toy<a ,b>}
}) : () -> ()
func.return %total:f32 }
// -----
func.func @broken( {
      return
