// Keeps a number of one contender's runs in flight.
const { run } = await import(`./contenders/${process.argv[2]}.mjs`);

process.on("disconnect", () => process.exit());
process.on("message", async ({ runs, inFlight, options }) => {
  let left = runs;
  const lane = async () => {
    while (left-- > 0) await run("Check these four orders against the refund policy.", options);
  };
  await Promise.all(Array.from({ length: inFlight }, lane));
  process.send({});
});
process.send({});
