# Under emulation our health checks would run out of time, and leave none for anything else.
x-unhurried: &unhurried
  healthcheck: {interval: 5m, timeout: 10m, start_period: 30m, start_interval: 30s}
x-seldom: &seldom
  healthcheck: {interval: 1h, timeout: 10m}

services:
  postgres: *unhurried
  redis: *unhurried
  web: *unhurried
  worker: *seldom
  scheduler: *seldom
