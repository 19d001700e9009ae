// The teacher learns from all the gold labels, and then labels text for the student.
local settings = import 'settings.libsonnet';
local source = settings.source;

settings.experiment(
  'FacebookAI/roberta-large',
  [
    source('ontogum', 20),
    source('ontogum', 4) + settings.short_excerpts,
    source('gum', 4, 'gum'),
    source('litbank', 9, 'litbank'),
    source('tne', 34, 'tne'),
    source('gap', 24),
    source('stories', 1) + settings.unaugmented,
    source('stories', 2) + settings.concatenated,
    source('everyday', 1) + settings.unaugmented,
    source('dialogues', 1) + settings.with_speakers,
  ],
  window=512,
  epochs=1,
  steps=2000,
  batch_size=12,
  encoder_rate=2e-5,
  task_rate=5e-4,
  warmup_steps=120,
  model={ conventions: ['ontonotes', 'litbank', 'gum', 'tne'], singletons: ['litbank', 'gum', 'tne'] },
) + { quantise: false }
