description: The DGX H200's baseboard in another maker's server
preset: dgx-h200
