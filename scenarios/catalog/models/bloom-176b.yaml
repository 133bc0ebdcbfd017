description: BLOOM
layers: 70
hidden: 14336
heads: 112
vocab: 250880
tied_embeddings: true
qkv_bias: true
linear_bias: true
norm_bias: true
extra_parameters: 28672
sources:
  layers, hidden, heads, vocab, tied_embeddings, qkv_bias, linear_bias, norm_bias, extra_parameters: estimate; it gives the published 176.2B parameters
