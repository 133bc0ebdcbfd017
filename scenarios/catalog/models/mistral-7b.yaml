description: Mistral 7B v0.1
layers: 32
hidden: 4096
ffn_hidden: 14336
heads: 32
kv_heads: 8
vocab: 32000
gated_mlp: true
sliding_window: 4096
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp, sliding_window: the model's Hugging Face config.json
