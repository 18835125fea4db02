connections:
  sources:
    - name: readings
      transport: mqtt
      broker: &broker
        url: mqtt://localhost:1883
      topics:
        - {filter: sensors/+/temperature, channel: readings, type: cold.Reading}
  sinks:
    - name: alerts
      transport: mqtt
      broker: *broker
      channels: [alerts]
      topic: alerts/{sensor}/{kind}
