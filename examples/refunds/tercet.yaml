mcpServers:
  shop:
    command: node
    args: [../../dist/refunds-shop.js]
    env:
      SHOP_ORDERS: ${SHOP_ORDERS:-orders.json}
      SHOP_OUTBOX: ${SHOP_OUTBOX:-outbox.jsonl}
