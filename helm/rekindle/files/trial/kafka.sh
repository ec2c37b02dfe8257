# Runs one broker in Kafka's image, writing only to /data and /tmp. It takes the name by which clients reach it.
set -eu
cat > /tmp/server.properties <<SETTINGS
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:9093
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
advertised.listeners=PLAINTEXT://$1:9092
log.dirs=/data/log
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
SETTINGS

export LOG_DIR=/tmp/logs KAFKA_HEAP_OPTS=-Xmx384m
/opt/kafka/bin/kafka-storage.sh format --ignore-formatted --cluster-id cmVraW5kbGUtdHJpYWwtMQ --config /tmp/server.properties
exec /opt/kafka/bin/kafka-server-start.sh /tmp/server.properties
