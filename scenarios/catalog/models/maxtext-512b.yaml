description: MaxText's benchmark model at a scale of 512
layers: 128
hidden: 16384
ffn_hidden: 57344
heads: 128
head_dim: 128
vocab: 32000
gated_mlp: true
sources:
  layers, hidden, ffn_hidden, heads, head_dim, vocab, gated_mlp: AI-Hypercomputer/maxtext, base.yml and its rule for global_parameter_scale; the vocabulary is an estimate
