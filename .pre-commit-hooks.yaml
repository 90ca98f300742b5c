- id: irglot-fmt
  name: irglot fmt
  description: Formats MLIR, HLO, Relay and Alive files, changing only white space.
  entry: irglot fmt
  language: python
  files: \.(mlir|hlo|relay|rly|opt)$
