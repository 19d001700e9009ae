local settings = import 'settings.libsonnet';

settings.g2gt(settings.bert_base, 'overlap')
