local settings = import 'settings.libsonnet';

settings.baseline(settings.bert_base, segment=128, training_segments=11)
