description: Another name for the MI300X
preset: mi300x
device_names: []
