variants = {
  'warp_matrix_16': ['warp.cu', '-DMESH=0', '-DSAMPLE_BYTES=2', '-DFINE=0'],
  'warp_matrix_8': ['warp.cu', '-DMESH=0', '-DSAMPLE_BYTES=1', '-DFINE=0'],
  'warp_matrix_fine': ['warp.cu', '-DMESH=0', '-DSAMPLE_BYTES=2', '-DFINE=1'],
  'warp_mesh_16': ['warp.cu', '-DMESH=1', '-DSAMPLE_BYTES=2', '-DFINE=0'],
  'warp_mesh_8': ['warp.cu', '-DMESH=1', '-DSAMPLE_BYTES=1', '-DFINE=0'],
  'warp_mesh_fine': ['warp.cu', '-DMESH=1', '-DSAMPLE_BYTES=2', '-DFINE=1'],
}
