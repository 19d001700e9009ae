// The baseline on GloVe, characters and an LSTM, as in Lee et al. (2017, 2018).
local common = import '../common.libsonnet';
local settings = import 'settings.libsonnet';

local elmo_base_url = 'https://allennlp.s3.amazonaws.com/models/elmo/2x4096_512_2048cnn_2xhighway/';

function(elmo, ranker={})
  local reader = {
    type: 'conll2012_words',
    token_indexers: {
      glove: { type: 'single_id' },
      characters: { type: 'characters', min_padding_length: 5 },
      [if elmo then 'elmo']: { type: 'elmo_characters' },
    },
  };
  local model = {
    type: 'coarse_to_fine',
    embedder: {
      token_embedders: {
        glove: { type: 'embedding', embedding_dim: 300, pretrained_file: std.extVar('GLOVE_FILE'), trainable: false },
        characters: {
          type: 'character_encoding',
          embedding: { embedding_dim: 8, vocab_namespace: 'token_characters' },
          encoder: { type: 'cnn', embedding_dim: 8, num_filters: 50, ngram_filter_sizes: [3, 4, 5] },
        },
        [if elmo then 'elmo']: {
          type: 'elmo_token_embedder',
          options_file: elmo_base_url + 'elmo_2x4096_512_2048cnn_2xhighway_options.json',
          weight_file: elmo_base_url + 'elmo_2x4096_512_2048cnn_2xhighway_weights.hdf5',
          dropout: 0,
        },
      },
    },
    by_sentence: true,
    lexical_dropout: 0.5,
    context_layer: {
      type: 'stacked_bidirectional_lstm',
      input_size: 300 + 150 + (if elmo then 1024 else 0),
      hidden_size: 200,
      num_layers: 3,
      recurrent_dropout_probability: 0.4,
      layer_dropout_probability: 0.4,
    },
    ranker: { hidden_size: 150, hidden_layers: 2, dropout: 0.2, genres: settings.genres } + ranker,
  };
  common.experiment(reader { max_sentences: 50 }, model, common.train_data, common.dev_data, trainer={
    num_epochs: 150,
    patience: 10,
    grad_norm: 5.0,
    optimizer: { type: 'adam', lr: 1e-3 },
    // The authors' decay of 0.999 per 100 steps, applied once per epoch of about 3,000 steps.
    learning_rate_scheduler: { type: 'exponential', gamma: std.pow(0.999, 30) },
  }) + {
    validation_dataset_reader: reader,
    // GloVe is frozen, so its most frequent words keep their vectors even if they are not in the training data.
    vocabulary: { pretrained_files: { tokens: std.extVar('GLOVE_FILE') }, min_pretrained_embeddings: { tokens: 200000 } },
  }
