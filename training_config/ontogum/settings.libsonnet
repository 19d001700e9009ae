// The settings that the OntoGUM configs share. They are sized for a CPU.
local baseline = import '../coarse_to_fine.libsonnet';
local g2gt = import '../g2gt.libsonnet';

{
  minilm_l6: 'sentence-transformers/all-MiniLM-L6-v2',
  minilm_l12: 'sentence-transformers/all-MiniLM-L12-v2',

  // MiniLM is uncased, and OntoGUM has a few spurious singletons.
  local shared_model = { case_embedding: true, drop_singletons: true },
  // The corpus covers too little of the vocabulary to fine-tune the word-piece embeddings.
  local trainer = { no_grad: ['piece_embedding'] },

  g2gt(architecture, encoder=self.minilm_l6, epochs=10, encoder_rate=2e-4, model={}):: g2gt(
    encoder,
    architecture { window: 512 },
    epochs=epochs,
    encoder_rate=encoder_rate,
    task_rate=1e-3,
    warmup_steps=100,
    model=shared_model { iterations: 3 } + model,
    trainer=trainer,
  ),

  // `reduced` with all the extensions: one encoder pass, and a shallow refiner with one node per mention.
  light(encoder, epochs, encoder_rate=2e-4):: self.g2gt(
    {
      type: 'reduced',
      joint: true,
      soft_target: 0,
      detector_windows: { size: 256, overlap: 0, at_sentences: true },
      nodes: 'mentions',
      shallow_refiner: { size: 256, layers: 2 },
    },
    encoder,
    epochs,
    encoder_rate,
    model={
      candidates: { threshold: 0, per_word: 0.3 },
      piece_dropout: 0.1,
      features: ['distance', 'speaker', 'string_match', 'entity'],
      pair_loss: 0.3,
    },
  ) + { quantise: false },

  baseline:: baseline(
    self.minilm_l6,
    segment=512,
    max_training_words=null,
    genres=[
      'academic', 'bio', 'conversation', 'court', 'essay', 'fiction', 'interview', 'letter',
      'news', 'podcast', 'speech', 'textbook', 'vlog', 'voyage', 'whow',
    ],
    epochs=10,
    encoder_rate=2e-4,
    task_rate=5e-4,
    warmup_steps=100,
    // About four times MiniLM's hidden size, as Joshi et al.'s 3,000 is for BERT-base.
    model=shared_model { ranker+: { hidden_size: 1500 } },
    trainer=trainer,
  ),
}
