variants = {
  'palette_changes': ['changes.cu'],
  'palette_count': ['count.cu'],
  'palette_diffuse_near': ['diffuse.cu', '-DREACH=1'],
  'palette_diffuse_wide': ['diffuse.cu', '-DREACH=2'],
  'palette_list': ['list.cu'],
  'palette_ordered': ['ordered.cu'],
  'palette_table': ['table.cu'],
}
