// Either guard answers every Claude Code event.
export { default } from "./bash-guard.ts";
