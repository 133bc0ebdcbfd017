description: Llama 2 13B
layers: 40
hidden: 5120
ffn_hidden: 13824
heads: 40
kv_heads: 40
vocab: 32000
gated_mlp: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp: estimate; it gives the published 13.0B parameters
