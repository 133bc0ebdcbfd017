description: Llama 3.1 8B, with the sizes of llama3-8b
preset: llama3-8b
