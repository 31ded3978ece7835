variants = {'alphaextract': ['alphaextract.cu']}
foreach name : ['alphamerge', 'chromakey', 'colorkey', 'despill']
  variants += {
    name + '_full': [name + '.cu', '-DCHROMA_SHIFT_X=0'],
    name + '_subsampled': [name + '.cu', '-DCHROMA_SHIFT_X=1'],
  }
endforeach
