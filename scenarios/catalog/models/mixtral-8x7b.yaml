description: Mixtral 8x7B
layers: 32
hidden: 4096
ffn_hidden: 14336
heads: 32
kv_heads: 8
vocab: 32000
gated_mlp: true
experts: 8
top_k: 2
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, experts, top_k: the model's Hugging Face config.json
