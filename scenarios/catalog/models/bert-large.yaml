description: BERT large
layers: 24
hidden: 1024
heads: 16
vocab: 30522
positions: 514
causal: false
tied_embeddings: true
qkv_bias: true
linear_bias: true
norm_bias: true
extra_parameters: 1049600
predicted_share: 0.15
sources:
  predicted_share: estimate; the tokens that pretraining masks
  layers, hidden, heads, vocab, positions, causal, tied_embeddings, qkv_bias, linear_bias, norm_bias, extra_parameters: estimate; it gives the published 335M parameters
