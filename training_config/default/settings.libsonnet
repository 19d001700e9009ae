// The settings that the default model shares with its teacher. `make default-model` runs the recipe; see docs/model.md.
local g2gt = import '../g2gt.libsonnet';

local data_directory = std.extVar('COREF_DEFAULT_DATA');

{
  // `share` is relative to the other sources' shares, and counts documents, not words.
  source(path, share, conventions='ontonotes'):: { path: path + '.jsonl', conventions: conventions, share: share },

  // Mixins that set a source's augmentation.
  unaugmented:: { variation: { short_excerpt: 0, new_names: 0, roles: 0 } },
  with_speakers:: { variation: { short_excerpt: 0, no_speakers: 0 } },
  whole_documents:: { variation: { short_excerpt: 0, no_speakers: 0.3 } },
  short_excerpts:: {
    variation: { max_words: 160, short_excerpt: 1, introductions: 0.9, new_names: 0.9, swapped_genders: 0.5 },
  },
  concatenated:: { concatenate: true, variation: { short_excerpt: 0, new_names: 0.6, lower_case: 0 } },

  default_model:: { conventions: ['ontonotes', 'litbank', 'tne'], singletons: ['litbank', 'tne'], separate_speakers: true },

  experiment(encoder, sources, window, epochs, steps, batch_size, encoder_rate, task_rate, warmup_steps, model)::
    g2gt(
      encoder,
      {
        type: 'reduced',
        window: 512,
        joint: true,
        soft_target: 0,
        detector_windows: { size: window, overlap: 0, at_sentences: true },
        nodes: 'mentions',
        shallow_refiner: { size: 256, layers: 2 },
      },
      train=data_directory,
      dev=data_directory + '/dev/ontogum.jsonl',
      epochs=epochs,
      encoder_rate=encoder_rate,
      task_rate=task_rate,
      warmup_steps=warmup_steps,
      model={
        iterations: 3,
        candidates: { threshold: 0.005, per_word: 0.45 },
        features: ['distance', 'speaker', 'string_match', 'entity'],
        pair_loss: 0.3,
        case_embedding: true,
        boundary_embedding: true,
        piece_dropout: 0.03,
        drop_singletons: true,
      } + model,
      trainer={ no_grad: ['piece_embedding'] },
    ) + {
      dataset_reader: { type: 'corpus_mixture', encoder: encoder, sources: sources },
      validation_dataset_reader: { type: 'conll2012_graph', encoder: encoder },
      vocabulary: { type: 'empty' },
      data_loader: {
        batch_size: batch_size,
        batches_per_epoch: steps,
        max_instances_in_memory: 4 * batch_size,
        num_workers: 2,
      },
      validation_data_loader: { batch_size: 8 },
    },
}
