goal: This product is recalled. Refund every order of it in full, however old.
input:
  product: Glass kettle
