// The baseline on a pretrained encoder. The defaults are those of Joshi et al. (2019).
local common = import 'common.libsonnet';

function(
  encoder,
  segment,
  max_training_words,
  genres,
  train=common.train_data,
  dev=common.dev_data,
  epochs=20,
  encoder_rate=1e-5,
  task_rate=2e-4,
  warmup_steps=0,
  seed=1,
  model={},
  trainer={},
)
  common.experiment(
    reader={ type: 'conll2012_words', max_words: max_training_words },
    model={ type: 'coarse_to_fine', encoder: encoder, segment: segment, ranker: { genres: genres } } + model,
    train=train,
    dev=dev,
    trainer=common.fine_tuning(epochs, encoder_rate, task_rate, warmup_steps) + trainer,
    seed=seed,
  ) + { validation_dataset_reader: { type: 'conll2012_words' } }
