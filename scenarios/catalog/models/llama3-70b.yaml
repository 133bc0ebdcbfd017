description: Llama 3, 3.1 and 3.3 70B
layers: 80
hidden: 8192
ffn_hidden: 28672
heads: 64
kv_heads: 8
vocab: 128256
gated_mlp: true
sources:
  layers, hidden, ffn_hidden, heads, kv_heads, vocab, gated_mlp: meta-llama/llama-models, models/sku_list.py at 084b88e9
