variants = {
  'changed_blocks_16': ['changed_blocks.cu', '-DSAMPLE_BYTES=2'],
  'changed_blocks_8': ['changed_blocks.cu', '-DSAMPLE_BYTES=1'],
  'level_counts_16': ['level_counts.cu', '-DSAMPLE_BYTES=2'],
  'level_counts_8': ['level_counts.cu', '-DSAMPLE_BYTES=1'],
  'weighted_sum_16': ['weighted_sum.cu', '-DSAMPLE_BYTES=2'],
  'weighted_sum_8': ['weighted_sum.cu', '-DSAMPLE_BYTES=1'],
}
