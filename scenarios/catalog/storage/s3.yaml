description: A cloud object store, as rented petabytes that each come with 800 Gb/s; its power is the provider's
units: 1
read: 100 GB/s
write: 100 GB/s
client: 5 GB/s
latency: 50 ms
requests: 256
capacity: 1000 TB
rent: 21000 USD/month
sources:
  units, read, write, client, latency, requests, capacity, rent: estimate for 2025
