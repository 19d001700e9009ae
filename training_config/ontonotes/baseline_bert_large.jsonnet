local settings = import 'settings.libsonnet';

settings.baseline(settings.bert_large, segment=384, training_segments=3)
