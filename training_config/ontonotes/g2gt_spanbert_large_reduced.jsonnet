local settings = import 'settings.libsonnet';

settings.g2gt(settings.spanbert_large, 'reduced')
