- id: irglot-fmt
  name: irglot fmt
  description: Formats MLIR, HLO, Relay and Alive files, changing only white space.
  entry: irglot fmt --force-exclude
  language: python
  files: \.(mlir|hlo|relay|rly|opt)$
  # irglot formats its files in parallel itself.
  require_serial: true
