description: The QM8700 without its management processor
preset: qm8700
