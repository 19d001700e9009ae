local settings = import 'settings.libsonnet';

settings.g2gt({ type: 'overlap' })
