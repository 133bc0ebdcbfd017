description: The DGX H100's baseboard in another maker's server
preset: dgx-h100
