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
    # A second refund of an order, in any run, is put to a person as a possible repeat.
    identity: [order_id]
    # If the shop's reply is an error or is lost, this read shows whether the money was sent.
    confirm:
      call: { tool: shop__get_payment, arguments: { order_id: { $from: /arguments/order_id } } }
      made_if: { type: contains_text, expected: '"refunded":true' }

blueprints:
  refunds: tercet:support-refunds
