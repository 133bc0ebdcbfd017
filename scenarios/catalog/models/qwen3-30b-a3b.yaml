description: Qwen3 30B, 3B active
layers: 48
hidden: 2048
ffn_hidden: 6144
heads: 32
kv_heads: 4
vocab: 151936
gated_mlp: true
head_dim: 128
qk_norm: true
experts: 128
top_k: 8
expert_ffn_hidden: 768
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, head_dim, qk_norm, experts, top_k, expert_ffn_hidden: the model's Hugging Face config.json
