// Lee et al. (2018).
(import 'lstm.libsonnet')(elmo=true)
