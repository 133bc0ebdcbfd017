description: Qwen2.5 7B
layers: 28
hidden: 3584
ffn_hidden: 18944
heads: 28
kv_heads: 4
vocab: 152064
gated_mlp: true
qkv_bias: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, qkv_bias: estimate; it gives the published 7.6B parameters
