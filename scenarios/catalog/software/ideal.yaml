description: No waste and no overlap, for checks by hand
