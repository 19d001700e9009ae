local settings = import 'settings.libsonnet';

settings.baseline(settings.spanbert_large, segment=512, training_segments=3, task_rate=3e-4)
