// The settings that all configs share.
{
  // A file, a directory or a glob.
  train_data:: std.extVar('COREF_TRAIN_DATA'),
  dev_data:: std.extVar('COREF_DEV_DATA'),

  // The batch size is one document. `optimizer` and any other trainer settings go in `trainer`.
  experiment(reader, model, train, dev, trainer, seed=1):: {
    random_seed: seed,
    numpy_seed: seed,
    pytorch_seed: seed,
    dataset_reader: reader,
    train_data_path: train,
    validation_data_path: dev,
    model: model,
    data_loader: { batch_size: 1, shuffle: true },
    validation_data_loader: { batch_size: 1, shuffle: false },
    include_in_archive: ['assets'],
    trainer: {
      validation_metric: '+coref_f1',
      grad_norm: 1.0,
      run_confidence_checks: false,
      checkpointer: { keep_most_recent_by_count: 1 },
    } + trainer,
  },

  // AdamW with linear decay. The learning rate is `encoder_rate` for pretrained parameters, and else `task_rate`.
  fine_tuning(epochs, encoder_rate, task_rate, warmup_steps):: {
    num_epochs: epochs,
    optimizer: {
      type: 'adamw',
      lr: task_rate,
      weight_decay: 0.01,
      // All encoder parameters, except the embeddings that are not pretrained.
      parameter_groups: [[[@'\.encoder\.(?!.*(relation_|case_|boundary_|convention_))'], { lr: encoder_rate }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: warmup_steps },
  },
}
