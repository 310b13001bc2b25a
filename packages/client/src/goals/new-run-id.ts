export const newRunId = () => `run-${crypto.randomUUID().slice(-12)}`;
