apiVersion: v2
name: rekindle
description: A cache for analytical SQL that knows who is asking and what has changed.
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
