// A short recipe for a CPU, with no teacher: the initial archive labels the files under self_labels/.
local settings = import 'settings.libsonnet';
local source = settings.source;

settings.experiment(
  std.extVar('COREF_INITIAL_ARCHIVE'),
  [
    source('ontogum', 12),
    source('litbank', 8, 'litbank'),
    source('tne', 20, 'tne'),
    source('gap', 26),
    source('ontogum', 10) + settings.short_excerpts,
    source('self_labels/gap', 10) + settings.short_excerpts,
    source('self_labels/litbank', 14) + settings.short_excerpts,
    source('self_labels/word_problems', 6) + settings.concatenated,
    source('chats', 12) + settings.whole_documents,
    source('stories', 5) + settings.unaugmented,
    source('stories', 14) + settings.concatenated,
    source('everyday', 7) + settings.unaugmented,
    source('dialogues', 2) + settings.with_speakers,
  ],
  window=256,
  epochs=3,
  steps=90,
  batch_size=8,
  encoder_rate=4e-5,
  task_rate=2e-4,
  warmup_steps=30,
  model=settings.default_model,
) + { dataset_reader+: { variation: { introductions: 0.5 } }, data_loader+: { num_workers: 0 } }
