asyncapi: 3.0.0
info:
  title: Rekindle
  version: "1"
  description: |
    Rekindle's Kafka topics. Outsiders write to `announcements` and read `dead-letters`. The rest carry Rekindle's own,
    signed events, which events.md lists. producers.md covers the topics of Debezium and others that Rekindle reads.
defaultContentType: application/json
servers:
  kafka:
    host: "{broker}"
    protocol: kafka
    variables:
      broker:
        default: 127.0.0.1:9092
channels:
  announcements:
    address: "{cluster}.announcements"
    description: Any producer may write here, to any partition. Kept for an hour.
    parameters: &cluster
      cluster: { $ref: "#/components/parameters/cluster" }
    messages:
      announcement: { $ref: "#/components/messages/announcement" }
      catalogChanged: { $ref: "#/components/messages/catalogChanged" }
      structured: { $ref: "#/components/messages/structured" }
      batch: { $ref: "#/components/messages/batch" }
  deadLetters:
    address: "{cluster}.dead-letters"
    description: Records that could not be read. Kept for 7 days.
    parameters: *cluster
    messages:
      deadLetter: { $ref: "#/components/messages/deadLetter" }
  changes:
    address: "{cluster}.changes"
    description: Commits and announcements, for invalidation-service.
    parameters: *cluster
    messages: &own
      own: { $ref: "#/components/messages/own" }
  tickets:
    address: "{cluster}.tickets"
    description: The footprints of queries that have started, for invalidation-service.
    parameters: *cluster
    messages: *own
  invalidations:
    address: "{cluster}.invalidations"
    description: Verdicts on results, changed rows for cuboids, and heartbeats, from invalidation-service.
    parameters: *cluster
    messages: *own
  queries:
    address: "{cluster}.queries"
    description: The query log, for loader-service.
    parameters: *cluster
    messages: *own
  catalog:
    address: "{cluster}.catalog"
    description: The repository's latest revision, for every service.
    parameters: *cluster
    messages: *own
operations:
  announce:
    action: receive
    channel: { $ref: "#/channels/announcements" }
    summary: Drop the results that read some tables.
    description: |
      ```sh
      echo '{"source": "shop", "tables": ["public.sales"]}' | kcat -P -b "$BROKER" -t rekindle.announcements \
        -H ce_specversion=1.0 -H ce_id="$(date +%s%N)" -H ce_source=nightly-load \
        -H ce_type=dev.rekindle.announcement -H content-type=application/json
      ```
  deadLetter:
    action: send
    channel: { $ref: "#/channels/deadLetters" }
    summary: Report a record that could not be read, after dropping all that it could concern.
components:
  parameters:
    cluster:
      description: The setting rekindle.cluster.name.
      default: rekindle
  messages:
    announcement:
      summary: A CloudEvent in binary mode. Repeats and disorder are harmless.
      headers:
        allOf:
          - $ref: "#/components/schemas/attributes"
          - properties:
              ce_type: { const: dev.rekindle.announcement }
      payload: { $ref: "#/components/schemas/scope" }
    catalogChanged:
      summary: Has every node compare its definitions with the repository. With a source or tables, it also drops results.
      headers:
        allOf:
          - $ref: "#/components/schemas/attributes"
          - properties:
              ce_type: { const: dev.rekindle.catalog-changed }
      payload: { $ref: "#/components/schemas/scope" }
    structured:
      summary: Either of those, in structured mode.
      contentType: application/cloudevents+json
      payload: { $ref: "#/components/schemas/structured" }
    batch:
      summary: Any number of them.
      contentType: application/cloudevents-batch+json
      payload:
        type: array
        items: { $ref: "#/components/schemas/structured" }
    deadLetter:
      summary: The record's headers and up to 512 KiB of its value, or neither if its source has a neverStore list.
      contentType: application/octet-stream
      headers:
        type: object
        required: [dead-letter-reason]
        properties:
          dead-letter-reason: { type: string }
      bindings:
        kafka:
          key: { type: string, description: "Where the record was, as topic:partition:offset." }
    own:
      summary: A CloudEvent in binary mode, on partition 0. It counts only with a valid signature.
      headers:
        allOf:
          - $ref: "#/components/schemas/attributes"
          - required: [ce_subject, ce_formatversion, ce_signature]
            properties:
              ce_type: { pattern: ^dev\.rekindle\. }
              ce_subject: { type: string, description: "The source's name, which is also the key." }
              ce_formatversion: { const: "1" }
              ce_signature: { type: string }
      payload: { type: object }
  schemas:
    attributes:
      type: object
      required: [ce_specversion, ce_id, ce_source, ce_type]
      properties:
        ce_specversion: { const: "1.0" }
        ce_id: { type: string }
        ce_source: { type: string, format: uri-reference }
        ce_type: { type: string }
    structured:
      type: object
      required: [specversion, id, source, type]
      properties:
        specversion: { const: "1.0" }
        id: { type: string }
        source: { type: string, format: uri-reference }
        type: { enum: [dev.rekindle.announcement, dev.rekindle.catalog-changed] }
        data: { $ref: "#/components/schemas/scope" }
    scope:
      type: object
      additionalProperties: false
      properties:
        source: { type: string, description: "Without it, every source." }
        tables:
          type: array
          description: Tables or views, with or without their schema. Without it, all of the source's results.
          minItems: 1
          maxItems: 1000
          items: { type: string, minLength: 1, maxLength: 256 }
