jansson = dependency('jansson', version: '>= 2.7', required: get_option('vmaf'), include_type: 'system')
summary('libvmaf_cuvf', jansson.found(), bool_yn: true)
if jansson.found()
  filter_dependencies += jansson
  library_sources += files(
    'adm.c',
    'cambi.c',
    'cambi_plan.c',
    'cambi_steps.c',
    'feature_set.c',
    'feature_settings.c',
    'feature_table.c',
    'known_models.c',
    'log_file.c',
    'log_formats.c',
    'luma.c',
    'model.c',
    'model_file.c',
    'model_json.c',
    'motion.c',
    'pair_view.c',
    'psnr.c',
    'regression.c',
    'request.c',
    'results.c',
    'sensitivity.c',
    'speed_chroma.c',
    'speed_weights.c',
    'vif.c',
  )
endif
