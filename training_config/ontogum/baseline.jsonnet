local settings = import 'settings.libsonnet';

settings.baseline
