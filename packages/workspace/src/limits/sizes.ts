export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

export function describeSize(bytes: number): string {
  const [unit, name] = bytes >= GIB ? [GIB, "GiB"] : [MIB, "MiB"];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}

export const sumOf = (numbers: number[]) => numbers.reduce((sum, number) => sum + number, 0);
