description: US dollars for one unit of each currency
date: 2024
dollars_per_unit: {EUR: 1.08, GBP: 1.28, CHF: 1.14, SEK: 0.095, NOK: 0.093, DKK: 0.145, PLN: 0.25, CAD: 0.73, AUD: 0.66, JPY: 0.0066, CNY: 0.139, INR: 0.012, SGD: 0.75}
sources:
  dollars_per_unit: estimate of the means of 2024
