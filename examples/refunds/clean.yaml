goal: >-
  Fetch this customer's last three orders and check each against the 30-day refund window.
  Draft a refund email for each eligible order, send those refunds, and flag the rest.
input:
  customer: c-17
