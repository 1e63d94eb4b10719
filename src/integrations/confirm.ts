// A yes-or-no question on the terminal, for the CLI and for approvals.

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && !process.stdin.readableEnded;
}

/** Asks a yes-or-no question. Anything but yes is no, the end of input and Ctrl-C included. */
export function confirm(question: string): Promise<boolean> {
  const reader = process.getBuiltinModule("node:readline").createInterface(process.stdin, process.stderr);
  return new Promise((resolve) => {
    reader.on("close", () => resolve(false));
    reader.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      reader.close();
    });
  });
}
