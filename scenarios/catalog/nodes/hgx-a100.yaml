description: The DGX A100's baseboard in another maker's server
preset: dgx-a100
