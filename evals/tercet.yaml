# Each trial's shop keeps its state in that trial's world.
mcpServers:
  shop:
    command: node
    args: [../dist/refunds-shop.js]
    env:
      SHOP_ORDERS: ${WORLD}/orders.json
      SHOP_OUTBOX: ${WORLD}/outbox.jsonl

blueprints:
  refunds: tercet:support-refunds
  change: tercet:code-change
