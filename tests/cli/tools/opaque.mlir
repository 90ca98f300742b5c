toy.function @helper() {
  toy.done
}
toy.function @unrelated() {
  toy.done
}
toy.function @main(%x: !toy.number) {
  %seed = toy.call @helper() : !toy.number
  %twice = toy.double %seed : !toy.number
  %sum = toy.add %twice, %x : !toy.number
  toy.done
}
// RUN: slice %s --line 9 --depth 0
// RUN: slice %s --line 10
