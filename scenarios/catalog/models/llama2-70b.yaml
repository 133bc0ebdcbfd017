description: Llama 2 70B
layers: 80
hidden: 8192
ffn_hidden: 28672
heads: 64
kv_heads: 8
vocab: 32000
gated_mlp: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp: the model's Hugging Face config.json
