description: Llama 2 7B
layers: 32
hidden: 4096
ffn_hidden: 11008
heads: 32
kv_heads: 32
vocab: 32000
gated_mlp: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp: estimate; it gives the published 6.74B parameters
