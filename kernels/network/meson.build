variants = {
  'convolve_matrix': ['convolve_matrix.cu', '-DTENSOR_CORES'],
  'convolve_plain': ['convolve_plain.cu'],
  'map_copy': ['copy.cu'],
  'map_rearrange': ['rearrange.cu'],
  'map_sample': ['sample.cu'],
}
foreach channels : ['16', '24', '32', '48', '64']
  variants += {'chain_' + channels: ['chain.cu', '-DTENSOR_CORES']}
endforeach
