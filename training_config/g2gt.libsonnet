// A G2GT experiment. The defaults are the paper's; docs/paper.md lists those that it does not specify.
local common = import 'common.libsonnet';

function(
  encoder,
  architecture,
  train=common.train_data,
  dev=common.dev_data,
  epochs=20,
  encoder_rate=1e-5,
  task_rate=2e-3,
  warmup_steps=0,
  seed=1,
  language='en',
  model={},
  trainer={},
)
  common.experiment(
    reader={ type: 'conll2012_graph', encoder: encoder, language: language },
    model={ type: 'g2gt', encoder: encoder, architecture: architecture, iterations: 4, language: language } + model,
    train=train,
    dev=dev,
    trainer=common.fine_tuning(epochs, encoder_rate, task_rate, warmup_steps) + trainer,
    seed=seed,
  )
