/** How the local stack says something to the person who started it. The caller decides where the text goes. */
export interface Printer {
  printNotice(text: string): void;
  printWarning(text: string): void;
}
