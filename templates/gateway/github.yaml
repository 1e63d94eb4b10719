# GitHub's MCP server, behind the gateway: agent-shield gateway --config github.yaml
server:
  name: github
downstream:
  command: docker
  args: [run, -i, --rm, -e, GITHUB_PERSONAL_ACCESS_TOKEN, ghcr.io/github/github-mcp-server]
  env:
    GITHUB_PERSONAL_ACCESS_TOKEN: ${GITHUB_PERSONAL_ACCESS_TOKEN}
policy:
  path: github-policy.yaml
lock:
  path: ~/.agent-shield/mcp.lock.json
