variants = {'steady_patches': ['patches.cu']}
