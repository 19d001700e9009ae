// The settings that the OntoNotes configs share.
local baseline = import '../coarse_to_fine.libsonnet';
local g2gt = import '../g2gt.libsonnet';

local early_stopping = { patience: 5 };

{
  bert_base: 'google-bert/bert-base-cased',
  bert_large: 'google-bert/bert-large-cased',
  spanbert_large: 'SpanBERT/spanbert-large-cased',
  genres: ['bc', 'bn', 'mz', 'nw', 'pt', 'tc', 'wb'],

  g2gt(encoder, architecture):: g2gt(encoder, { type: architecture, window: 512 }, trainer=early_stopping),

  // The authors truncate training documents to `training_segments`; a word has about 1.1 word pieces.
  baseline(encoder, segment, training_segments, task_rate=2e-4):: baseline(
    encoder,
    segment,
    max_training_words=std.floor(segment * training_segments / 1.1),
    genres=self.genres,
    task_rate=task_rate,
    trainer=early_stopping,
  ),
}
