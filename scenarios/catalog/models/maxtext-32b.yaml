description: MaxText's benchmark model at a scale of 32
layers: 32
hidden: 8192
ffn_hidden: 28672
heads: 64
head_dim: 128
vocab: 32000
gated_mlp: true
sources:
  layers, hidden, ffn_hidden, heads, head_dim, vocab, gated_mlp: AI-Hypercomputer/maxtext, base.yml and its rule for global_parameter_scale; the vocabulary is an estimate
