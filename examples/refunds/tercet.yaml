mcpServers:
  shop:
    command: node
    args: [../../dist/refunds-shop.js]
    env:
      SHOP_ORDERS: ${SHOP_ORDERS:-orders.json}
      SHOP_OUTBOX: ${SHOP_OUTBOX:-outbox.jsonl}

tools:
  shop__send_refund:
    # To ask only about larger refunds: approval: { amount_usd: { above: 100 } }
    approval: always

blueprints:
  refunds: tercet:support-refunds
