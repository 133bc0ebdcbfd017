description: Llama 3.1 405B, with the sizes of llama3-405b
preset: llama3-405b
