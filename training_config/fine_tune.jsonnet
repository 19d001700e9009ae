// Fine-tunes the default model on your own labels. It imports nothing, so it can be copied anywhere.
{
  train_data_path: std.extVar('COREF_TRAIN_DATA'),
  validation_data_path: std.extVar('COREF_DEV_DATA'),
  dataset_reader: { type: 'conll2012_graph', encoder: 'default' },
  model: { type: 'from_archive', archive_file: 'default', singletons: 'as_in_training' },
  data_loader: { batch_size: 1, shuffle: true },
  trainer: {
    num_epochs: 10,
    validation_metric: '+coref_f1',
    no_grad: ['piece_embedding'],
    grad_norm: 1.0,
    optimizer: {
      type: 'adamw',
      lr: 3e-4,
      parameter_groups: [[[@'\.encoder\.transformer\.'], { lr: 5e-5 }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 5 },
    checkpointer: { keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
  },
}
