description: Llama 3.3 70B, with the sizes of llama3-70b
preset: llama3-70b
