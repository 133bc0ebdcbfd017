description: Llama 3.2 3B
layers: 28
hidden: 3072
ffn_hidden: 8192
heads: 24
kv_heads: 8
vocab: 128256
gated_mlp: true
tied_embeddings: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, tied_embeddings: estimate; it gives the published 3.21B parameters
