library_sources += files(
  'aliases.c',
  'auto.c',
  'borders.c',
  'checkpoint.c',
  'graph_config.c',
  'plan.c',
  'recipe.c',
  'roles.c',
  'scaler.c',
  'settings.c',
  'twins.c',
)
