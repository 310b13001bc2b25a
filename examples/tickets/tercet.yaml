mcpServers:
  shop:
    command: node
    args: [../../dist/tickets-shop.js]
    env:
      SHOP_OUTBOX: ${SHOP_OUTBOX:-outbox.jsonl}
      SHOP_DELAY_MS: ${SHOP_DELAY_MS:-0}

tools:
  shop__refund:
    approval: never
    identity: [order_id]
    # If an executor dies before the shop's reply comes, this read shows whether the write was made.
    confirm:
      call: { tool: shop__get_order, arguments: { order_id: { $from: /arguments/order_id } } }
      made_if: { type: contains_text, expected: '"refunded":true' }
  shop__send_replacement:
    approval: never
    identity: [order_id]
    confirm:
      call: { tool: shop__get_order, arguments: { order_id: { $from: /arguments/order_id } } }
      made_if: { type: contains_text, expected: '"replaced":true' }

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
