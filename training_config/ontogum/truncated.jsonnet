(import 'g2gt.libsonnet')({ type: 'truncated', window: 512 })
