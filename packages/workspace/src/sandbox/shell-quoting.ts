export const quoteForShell = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
