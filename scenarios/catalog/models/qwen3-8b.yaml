description: Qwen3 8B
layers: 36
hidden: 4096
ffn_hidden: 12288
heads: 32
kv_heads: 8
vocab: 151936
gated_mlp: true
qk_norm: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, qk_norm: the model's Hugging Face config.json
