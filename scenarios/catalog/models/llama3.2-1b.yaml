description: Llama 3.2 1B
layers: 16
hidden: 2048
ffn_hidden: 8192
heads: 32
kv_heads: 8
vocab: 128256
gated_mlp: true
tied_embeddings: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, tied_embeddings: estimate; it gives the published 1.24B parameters
