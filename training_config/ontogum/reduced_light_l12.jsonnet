local settings = import 'settings.libsonnet';

settings.light(settings.minilm_l12, epochs=14, encoder_rate=1.5e-4)
