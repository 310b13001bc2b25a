mcpServers:
  shop:
    command: node
    args: [../../dist/tickets-shop.js]
    env:
      SHOP_OUTBOX: ${SHOP_OUTBOX:-outbox.jsonl}
      SHOP_DELAY_MS: ${SHOP_DELAY_MS:-0}

tools:
  # By default, each of these would wait for a person's approval.
  shop__refund: { approval: never }
  shop__send_replacement: { approval: never }

triggers:
  dispute:
    connection: SHOP
    stream: ORDERS
    subject: orders.disputed
    run_id: [ticket-, { $from: /event/order_id }]
    submitter: support
    goal: >
      The customer is sending a damaged order back. Wait up to 7 days for the signal "scan", which says that the carrier
      has the parcel. Then refund the order.
    input: { order_id: { $from: /event/order_id } }
    output:
      type: object
      required: [order_id, remedy]
      properties:
        order_id: { type: string }
        remedy: { enum: [refund, replacement, none] }
  scan:
    connection: SHOP
    stream: ORDERS
    subject: orders.scanned
    run_id: [ticket-, { $from: /event/order_id }]
    submitter: support
    signal: scan
