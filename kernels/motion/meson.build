variants = {}
