// Claude Code copies a plugin's folder when it installs it, so the folder has to hold the hook itself.
const COPIES = {
  "dist/hooks/bash-guard.cjs": "plugins/claude-code/dist/claude-code.cjs",
  "dist/THIRD_PARTY_NOTICES.txt": "plugins/claude-code/dist/THIRD_PARTY_NOTICES.txt",
};

export function claudeCodePlugin(files) {
  return files.filter(({ path }) => path in COPIES).map(({ path, text }) => ({ path: COPIES[path], text }));
}
