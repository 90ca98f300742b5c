// RUN: graph %s
// RUN: export %s
func.func @"</script><script>document.title='run'</script>\22\\N&lt;"(%x: tensor<?x2xf32>) {
  "toy.\22]; evil [\22"(%x) {note = "<!-- </script>", sizes = dense<[1, 2]> : tensor<2xi16>} : (tensor<?x2xf32>) -> () loc("a.py":1:2)
  return
}
