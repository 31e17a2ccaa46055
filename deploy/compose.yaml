# install -m 600 env.example .env, fill it in, and then:
# docker compose up --build --detach --scale worker=2

# Each service builds an image of its own name, as Compose refuses to build one name twice at once.
x-escalera: &escalera
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    # The network between these containers never leaves this machine.
    DATABASE_URL: postgres://escalera:${POSTGRES_PASSWORD:?set it in .env}@postgres/escalera?sslmode=disable
    REDIS_URL: redis://redis:6379/0
  init: true
  read_only: true
  tmpfs: ["/tmp:exec,mode=1777"]  # a bot's own native libraries are unpacked there
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-doctor: &doctor
  test: [CMD, escalera, doctor]
  interval: 2m
  timeout: 30s

services:
  proxy:
    image: caddy:2
    # Caddy would take a slash at the end of the address for the one path to serve.
    command: [sh, -c, 'ESCALERA_SITE_URL=$${ESCALERA_SITE_URL%/} exec caddy run --config Caddyfile']
    working_dir: /etc/caddy
    environment:
      ESCALERA_SITE_URL: ${ESCALERA_SITE_URL:?set it in .env}
      ESCALERA_UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped
    depends_on:
      web: {condition: service_healthy}

  migrate:
    <<: *escalera
    command: [escalera, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *escalera
    command: [escalera, web, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 10s
      start_period: 5m  # without it, a slow start would leave the proxy down for good

  worker:
    <<: *escalera
    command: [escalera, worker, --workers, "1"]
    mem_limit: 3g  # two bots in a match, two in a check, and what the kernel spends on them
    healthcheck: *doctor

  scheduler:
    <<: *escalera
    command: [escalera, scheduler]
    healthcheck: *doctor

  # For commands that read or write a file: docs/operating.md shows a backup and a restore.
  tools:
    <<: *escalera
    profiles: [tools]
    restart: "no"
    volumes:
      - ./backups:/backups
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: escalera
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    command: [postgres, -c, max_connections=300]
    volumes:
      - database:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, escalera]
      interval: 5s
      start_period: 5m

  # Redis holds only calls to wake up, so it needs no disk.
  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      start_period: 5m

volumes:
  certificates:
  database:
