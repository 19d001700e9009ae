local settings = import 'settings.libsonnet';

settings.light(settings.minilm_l6, epochs=10)
