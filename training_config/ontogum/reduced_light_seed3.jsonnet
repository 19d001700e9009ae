(import 'reduced_light.jsonnet') + { random_seed: 3, numpy_seed: 3, pytorch_seed: 3 }
