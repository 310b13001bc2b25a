export function totalCents(items) {
  let total = 0;
  for (let index = 1; index < items.length; index++) {
    total += items[index].priceCents * items[index].count;
  }
  return total;
}
