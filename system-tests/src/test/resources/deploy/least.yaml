repository: {url: "postgresql://rekindle@db.example.org/rekindle"}
kafka: {bootstrapServers: "kafka.example.org:9093"}
tls: {secret: rekindle-tls}
