description: Llama 3.1 70B, with the sizes of llama3-70b
preset: llama3-70b
