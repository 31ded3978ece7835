variants = {'infill': ['infill.cu'], 'lines': ['lines.cu']}
