# Elasticsearch, Kibana, Redis, a worker and its schedule, for a trial on one machine.
# It has never been run. docs/elasticsearch.md says how to start it.
# Every compose command takes PROJECT_FOLDER and PROJECT_USER from the file .env beside this one.
# Nothing here asks for a password, so the ports are open on loopback only.
name: leadscrawl

x-leadscrawl: &leadscrawl
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  user: ${PROJECT_USER:?Put PROJECT_USER=UID:GID, who owns that folder, in deploy/.env}
  # The secrets that receivers and sites name in their *_env settings, as NAME=value lines.
  env_file:
    - path: ${PROJECT_FOLDER}/secrets.env
      required: false
  init: true
  restart: unless-stopped
  stop_grace_period: 2m
  environment:
    LEADSCRAWL_STORE: http://elasticsearch:9200
    LEADSCRAWL_BROKER: redis://redis:6379/0
  volumes:
    - ${PROJECT_FOLDER:?Put PROJECT_FOLDER, the folder of leadscrawl.toml, in deploy/.env}:/project
    - state:/state
  depends_on:
    elasticsearch:
      condition: service_healthy
    redis:
      condition: service_started

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.7
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["records:/usr/share/elasticsearch/data"]
    healthcheck:
      test: curl --fail --silent 'localhost:9200/_cluster/health?wait_for_status=yellow'
      interval: 5s
      retries: 60

  kibana:
    image: docker.elastic.co/kibana/kibana:8.19.7
    restart: unless-stopped
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
    ports: ["127.0.0.1:5601:5601"]
    healthcheck:
      test: curl --fail --silent localhost:5601/api/status
      interval: 5s
      retries: 60
    depends_on:
      elasticsearch:
        condition: service_healthy

  redis:
    image: redis:7
    restart: unless-stopped
    ports: ["127.0.0.1:6379:6379"]

  worker:
    <<: *leadscrawl
    command: worker
    shm_size: 1gb # for Chromium

  schedule:
    <<: *leadscrawl
    command: run --forever --fleet

volumes:
  records:
  state:
