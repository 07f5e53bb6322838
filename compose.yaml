# Assay for a team. Put POSTGRES_PASSWORD (letters and digits) and any variable of
# docs/operators.md in a file called .env beside this one, then: docker compose up --detach
name: assay

x-assay: &assay
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://assay:${POSTGRES_PASSWORD:?set it in .env}@database/assay
    REDIS_URL: redis://broker
  volumes:
    - data:/data # The stored files, the secret key and the models.
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_healthy }

services:
  web:
    <<: *assay
    command: [serve, --web-only, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000 # Others come through a proxy that ends TLS.
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/ready")
      start_period: 1m

  short-worker:
    <<: *assay
    command: [worker, --queue, short]

  long-worker:
    <<: *assay
    command: [worker, --queue, long]

  beat:
    <<: *assay
    command: [beat]

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: assay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since a new server first listens on its socket alone, and then restarts.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, assay]
      interval: 5s
      retries: 20

  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # It needs to keep nothing: the database holds the work.
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
