// The model of Lee et al. (2017), first-order over the nearest antecedents, with the dimensions of Lee et al. (2018).
(import 'lstm.libsonnet')(elmo=false, ranker={ rounds: 1, coarse_to_fine: false, max_antecedents: 250 })
