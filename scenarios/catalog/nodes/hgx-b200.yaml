description: The DGX B200's baseboard in another maker's server
preset: dgx-b200
