# The three services with Kafka, PostgreSQL and a sample shop, for a laptop. See docs/kubernetes.md.
x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *confined
  tmpfs: ["/tmp:exec,mode=1777"]
  mem_limit: 768m
  depends_on:
    postgres: {condition: service_healthy}

x-settings: &settings
  JAVA_TOOL_OPTIONS: -XX:MaxRAMPercentage=55 -XX:MaxDirectMemorySize=256m
  QUARKUS_HTTP_HOST: 0.0.0.0
  KAFKA_BOOTSTRAP_SERVERS: kafka:9092
  TRIAL_PASSWORD: ${TRIAL_PASSWORD:?Set TRIAL_PASSWORD to 16 or more random letters and digits}
  REKINDLE_CLUSTER_SECRET: ${TRIAL_PASSWORD}
  REKINDLE_CLUSTER_BIND_ADDRESS: $${HOSTNAME}
  REKINDLE_CLUSTER_PEERS: cache-service:7800,invalidation-service:7800,loader-service:7800
  REKINDLE_REPOSITORY_URL: postgresql://rekindle@postgres:5432/rekindle?sslmode=disable
  REKINDLE_REPOSITORY_PASSWORD: env:TRIAL_PASSWORD
  REKINDLE_SOURCES_SHOP_URL: postgresql://rekindle@postgres:5432/shop?sslmode=disable
  REKINDLE_SOURCES_SHOP_PASSWORD: env:TRIAL_PASSWORD

services:
  cache-service:
    <<: *service
    image: rekindle-cache-service:0.1.0-SNAPSHOT
    # Published on loopback alone, which is why it may go without TLS.
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *settings
      REKINDLE_ADMIN_TOKEN: ${REKINDLE_ADMIN_TOKEN:?Set REKINDLE_ADMIN_TOKEN to a random token}
      REKINDLE_TLS_BEHIND_PROXY: "true"

  invalidation-service:
    <<: *service
    image: rekindle-invalidation-service:0.1.0-SNAPSHOT
    environment: *settings

  loader-service:
    <<: *service
    image: rekindle-loader-service:0.1.0-SNAPSHOT
    environment: *settings

  kafka:
    <<: *confined
    image: apache/kafka:4.1.1
    command: [sh, /trial/kafka.sh, kafka]
    tmpfs: ["/tmp:exec,mode=1777", "/data:mode=1777"]
    volumes: ["./helm/rekindle/files/trial:/trial:ro"]

  postgres:
    image: postgres:17
    command: [-c, wal_level=logical]
    environment:
      POSTGRES_PASSWORD: ${REKINDLE_ADMIN_TOKEN}
      TRIAL_PASSWORD: ${TRIAL_PASSWORD}
    volumes:
      - ./helm/rekindle/files/trial:/trial:ro
      - ./helm/rekindle/files/trial/postgres.sh:/docker-entrypoint-initdb.d/postgres.sh:ro
    healthcheck:
      # Over TCP, which opens only once the shop has been loaded.
      test: [CMD, pg_isready, -h, 127.0.0.1]
      interval: 2s
      retries: 90
