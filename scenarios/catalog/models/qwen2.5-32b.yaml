description: Qwen2.5 32B
layers: 64
hidden: 5120
ffn_hidden: 27648
heads: 40
kv_heads: 8
vocab: 152064
gated_mlp: true
qkv_bias: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, qkv_bias: estimate; it gives the published 32.8B parameters
