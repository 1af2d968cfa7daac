# Kafka, PostgreSQL and the six apps. docs/cluster.md explains it.
# Only ingest and the console are published, on loopback. docker-compose.ports.yml adds PostgreSQL and Kafka.
name: zhaiyao

x-app: &app
  build: { context: ., target: cpu }
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  # Any other setting, such as a channel and its secret.
  env_file: [{ path: .env, required: false }]
  environment:
    KAFKA_BROKERS: kafka:19092
    KAFKA_PARTITIONS: ${KAFKA_PARTITIONS:-12}
    DATABASE_URL: postgres://zhaiyao@postgres:5432/zhaiyao
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?run sh scripts/write-env.sh to write the secrets to .env}
    ZHAIYAO_TOKEN: ${ZHAIYAO_TOKEN:?run sh scripts/write-env.sh to write the secrets to .env}
    ZHAIYAO_READ_TOKEN: ${ZHAIYAO_READ_TOKEN:-}
    ZHAIYAO_FEED: ${ZHAIYAO_FEED:-}
    # The console's previews use the stages' selector.
    ZHAIYAO_SELECTOR: ${ZHAIYAO_SELECTOR:-bert}
    HF_ENDPOINT: ${HF_ENDPOINT:-https://huggingface.co}
    HF_TOKEN: ${HF_TOKEN:-}
    HTTP_PROXY: ${HTTP_PROXY:-}
    HTTPS_PROXY: ${HTTPS_PROXY:-}
    NO_PROXY: ${NO_PROXY:-}
  volumes:
    - cache:/cache
    # Your own models, for `replay --model /models/NAME`.
    - ${ZHAIYAO_MODELS:-./models}:/models:ro
  depends_on:
    kafka: { condition: service_healthy }
    postgres: { condition: service_healthy }
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - >-
        fetch('http://127.0.0.1:' + (process.env.ZHAIYAO_PORT || 3000) + '/readyz')
        .then((r) => process.exit(r.ok ? 0 : 1))
    interval: 10s
    timeout: 10s
    retries: 3
    # The selector's first start downloads BERT.
    start_period: 10m

x-gpu-app: &gpu-app
  <<: *app
  profiles: [gpu]
  build: { context: ., target: gpu }
  deploy:
    resources:
      reservations:
        devices:
          - { driver: nvidia, count: 1, capabilities: [gpu] }

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: APPS://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: APPS://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: APPS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: APPS
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'localhost:19092']
      interval: 15s
      timeout: 30s
      retries: 5
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: zhaiyao
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run sh scripts/write-env.sh to write the secrets to .env}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, because the server that initializes the volume listens on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, zhaiyao]
      interval: 5s
      retries: 12

  ingest:
    <<: *app
    command: [serve, ingest]
    ports: ['127.0.0.1:3000:3000']

  segmenter:
    <<: *app
    command: [serve, segmenter]

  selector:
    <<: *app
    command: [serve, selector]

  summarizer:
    <<: *app
    command: [serve, summarizer]

  monitor:
    <<: *app
    command: [serve, monitor]

  console:
    <<: *app
    command: [serve, console]
    ports: ['127.0.0.1:3001:3000']

  selector-gpu:
    <<: *gpu-app
    command: [serve, selector, --device, cuda]

  summarizer-gpu:
    <<: *gpu-app
    command: [serve, summarizer, --device, cuda]

volumes:
  kafka:
  postgres:
  cache:
