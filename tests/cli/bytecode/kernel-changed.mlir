func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.custom_call @tpu_custom_call(%x) {backend_config = "{\22custom_call_config\22: {\22body\22: \22TUzvUgFNTElSMjQuMC4wZ2l0AAEZBQEDAQMFAwkHCQsNAy0bBwEbCxMbCwsLCxMTEwsTEwEHExMHAmcFDxcBAQEDBQcJCw0FEQ0DBRMFFRcBBQMXAQcNFxUDAwUXFwENBxcBDwcnAyEFBQMBAQsERwUBEAMHAwEFAxEPBQcDBQ8DAREFBhMDAQUBAQcEFwMDCQAZBgMBBQEA/xkVDxMdBRkVFxUPHRFidWlsdGluAHN0YWJsZV9tb3NhaWMAbW9kdWxlAGZ1bmMuZnVuYwBhcml0aC5tdWxmAHRwdS5zdG9yZQBmdW5jLnJldHVybgAtAGZ1bmN0aW9uX3R5cGUAc3ltX25hbWUAa2VybmVsAGtlcm5lbC5weQA=\22}}"} : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
