// What stands in for a secret in output that the model reads.

const OPENING = "[masked-secret:";

export function maskFor(label: string): string {
  return `${OPENING} ${label.replace(/[^\w .-]/g, "")}]`;
}

export function holdsMask(text: string): boolean {
  return text.includes(OPENING) && /\[masked-secret: [\w .-]{1,100}\\?\]/.test(text);
}
