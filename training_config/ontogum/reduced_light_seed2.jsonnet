(import 'reduced_light.jsonnet') + { random_seed: 2, numpy_seed: 2, pytorch_seed: 2 }
