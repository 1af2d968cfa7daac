# Publishes PostgreSQL and Kafka on loopback. Kafka asks for no password, so any user of this machine can then send posts.
#   docker compose -f docker-compose.yml -f docker-compose.ports.yml up -d
services:
  kafka:
    ports: ['127.0.0.1:9092:9092']
  postgres:
    ports: ['127.0.0.1:${POSTGRES_PORT:-5432}:5432']
