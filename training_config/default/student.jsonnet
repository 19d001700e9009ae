// The student learns from the teacher's labels, with a small share of gold and synthetic documents.
local settings = import 'settings.libsonnet';
local source = settings.source;

// scripts/default_model/label.py writes each file under teacher_labels/ that is named here.
local distilled(name, share, conventions='ontonotes') =
  source('teacher_labels/%s/%s' % [conventions, name], share, conventions);

settings.experiment(
  std.extVar('COREF_INITIAL_ARCHIVE'),
  [
    source('ontogum', 4),
    source('ontogum', 1) + settings.short_excerpts,
    source('litbank', 2.5, 'litbank'),
    source('tne', 3, 'tne'),
    source('gap', 2),

    source('stories', 1.5) + settings.unaugmented,
    source('stories', 2.5) + settings.concatenated,
    source('everyday', 1.5) + settings.unaugmented,
    source('dialogues', 0.5) + settings.with_speakers,

    distilled('amalgum_academic', 5),
    distilled('amalgum_bio', 9),
    distilled('amalgum_fiction', 4),
    distilled('amalgum_interview', 7),
    distilled('amalgum_news', 8),
    distilled('amalgum_voyage', 5),
    distilled('novels', 10),
    distilled('meetings', 5),
    distilled('speeches', 4),
    distilled('tne', 9),
    distilled('gap', 12),
    distilled('assistant_dialogues', 2) + settings.whole_documents,
    distilled('chats', 7) + settings.whole_documents,
    distilled('word_problems', 7) + settings.whole_documents,
    distilled('word_problems', 4) + settings.concatenated,
    distilled('snippets', 20) + settings.whole_documents,
    distilled('snippets', 4) + settings.concatenated,
    distilled('gap', 3) + settings.short_excerpts,
    distilled('novels', 4) + settings.short_excerpts,
    distilled('amalgum_bio', 2) + settings.short_excerpts,

    distilled('novels', 9, 'litbank'),
    distilled('amalgum_fiction', 2, 'litbank'),
    distilled('amalgum_bio', 1, 'litbank'),
    distilled('amalgum_news', 1, 'litbank'),
  ],
  window=256,
  epochs=8,
  steps=500,
  batch_size=120,
  encoder_rate=2.5e-4,
  task_rate=7e-4,
  warmup_steps=60,
  model=settings.default_model,
) + { dataset_reader+: { variation: { introductions: 0.5 } } }
