// Gives back every byte that it gets. With "stubborn", it also starts a child, and neither of them ends when asked.
import { spawn } from "node:child_process";

if (process.argv[2] === "stubborn") {
  const stay = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 60_000); console.log()";
  const child = spawn(process.execPath, ["-e", stay], { stdio: ["ignore", "pipe", "ignore"] });
  process.on("SIGTERM", () => {});
  setTimeout(() => {}, 60_000);
  child.stdout.once("data", () => console.log(JSON.stringify([process.pid, child.pid])));
} else {
  process.stdin.pipe(process.stdout);
  process.exitCode = Number(process.argv[2] ?? 0);
}
