description: Llama 3 and 3.1 8B
layers: 32
hidden: 4096
ffn_hidden: 14336
heads: 32
kv_heads: 8
vocab: 128256
gated_mlp: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp: the model's Hugging Face config.json
