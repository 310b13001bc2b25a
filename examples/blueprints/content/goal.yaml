goal: Announce the new export in two or three sentences.
blueprint: content
input:
  audience: bookkeepers who use our invoicing app
  facts:
    - You can now export invoices as CSV.
    - The button is under Reports.
    - An export holds up to 10,000 invoices.
