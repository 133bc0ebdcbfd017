description: No overheads and no limits of its own, for checks by hand
