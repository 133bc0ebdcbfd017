description: GPT-3 175B, with dense attention in every layer
layers: 96
hidden: 12288
heads: 96
vocab: 50257
positions: 2048
tied_embeddings: true
qkv_bias: true
linear_bias: true
norm_bias: true
sources:
  layers, hidden, heads, vocab, positions, tied_embeddings, qkv_bias, linear_bias, norm_bias: second-hand, table 2.1 of Brown et al. 2020
