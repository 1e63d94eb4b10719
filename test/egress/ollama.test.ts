import type http from "node:http";
import { Ollama } from "ollama";
import { expect, it, vi } from "vitest";
import { ollamaUrl } from "../../src/integrations/proxy/ollama.ts";
import { exchange, startSite, startTestProxy } from "./support.ts";

const piece = (content: string, done: boolean) => `${JSON.stringify({ message: { content }, done })}\n`;

async function setUp(config = "", projectConfig?: string) {
  const chats: http.ServerResponse[] = [];
  const mock = await startSite((request, response) => {
    if (request.url !== "/api/chat") return void response.end('{"status":"success","models":[]}');
    chats.push(response);
    response.writeHead(200, { "content-type": "application/x-ndjson" }).write(piece("one", false));
  });
  const ollama = { upstream: `127.0.0.1:${mock.port}`, port: 0 };
  const proxy = await startTestProxy(config, { to: mock.port, ollama, projectConfig });
  const send = (line: string, host = "localhost", body = "") =>
    exchange(
      Number(new URL(proxy.ollamaUrl ?? "").port),
      `${line} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
    );
  return { mock, chats, proxy, send, client: new Ollama({ host: proxy.ollamaUrl }) };
}

const CHAT = { model: "small", messages: [{ role: "user", content: "a private question" }], stream: true as const };

it("streams to the real client: each piece arrives before the next is written", async () => {
  const { client, chats, mock, proxy } = await setUp('[egress]\nallow = ["good.test"]');
  const pieces: string[] = [];
  for await (const { message, done } of await client.chat(CHAT)) {
    pieces.push(message.content);
    if (!done) chats[0]?.end(piece("two", true));
  }
  expect(pieces).toEqual(["one", "two"]);
  expect(JSON.parse(mock.seen[0]?.body ?? "")).toMatchObject(CHAT);
  expect((await client.list()).models).toEqual([]);
  expect(proxy.rows().map(({ outcome }) => outcome)).toEqual(["allow", "allow"]);
  expect(JSON.stringify(proxy.rows())).not.toContain("private question");
});

it("stops the generation when the client leaves", async () => {
  const { client, chats } = await setUp();
  const stream = await client.chat(CHAT);
  await stream[Symbol.asyncIterator]().next();
  stream.abort();
  await vi.waitFor(() => expect(chats[0]?.destroyed).toBe(true));
});

it("refuses model management, which a project cannot allow", async () => {
  const { client, mock } = await setUp("", '[egress]\nollama_allow = ["pull", "delete"]');
  await expect(client.pull({ model: "m" })).rejects.toThrow('add "pull" to egress.ollama_allow');
  await expect(client.push({ model: "m" })).rejects.toThrow("(push)");
  await expect(client.create({ model: "m", from: "n" })).rejects.toThrow("(create)");
  await expect(client.copy({ source: "m", destination: "n" })).rejects.toThrow("(copy)");
  await expect(client.delete({ model: "m" })).rejects.toThrow("(delete)");
  expect(mock.seen).toEqual([]);
});

it("lets through the management that the user allows, with listed registries only", async () => {
  const { client, mock, send } = await setUp('[egress]\nallow = ["ollama.ai"]\nollama_allow = "pull"');
  expect(await client.pull({ model: "library/m:7b" })).toMatchObject({ status: "success" });
  await expect(client.pull({ model: "other.test/me/m" })).rejects.toThrow("Contacts other.test");
  expect(await send("POST /api/pull", "localhost", '{"model":"m","MODEL":"other.test/me/m"}')).toContain("other.test");
  expect(await send("POST /api/pull", "localhost", "{")).toMatch(/^HTTP\/1.1 400/);
  await expect(client.delete({ model: "m" })).rejects.toThrow("(delete)");
  expect(mock.seen.map(({ line }) => line)).toEqual(["POST /api/pull"]);
});

it("refuses disguised and unknown routes, other hosts, and the way round through the proxy", async () => {
  const { send, mock, proxy } = await setUp('[egress]\nallow = ["127.0.0.1"]');
  const paths = ["/api/chat/../pull", "//api/pull", "/api/%70ull", "/api/pull/", "/api/pull?/api/chat", "/api/signout"];
  for (const path of [...paths, "http://localhost/api/pull", "/api/experimental/web_fetch"])
    expect(await send(`POST ${path}`), path).toMatch(/^HTTP\/1.1 403/);
  expect(await send("GET /api/tags", "rebound.test")).toMatch(/^HTTP\/1.1 403/);
  expect(await proxy.get(`http://127.0.0.1:${mock.port}/api/tags`)).toContain("Goes round");
  expect(mock.seen).toEqual([]);
});

it.each([
  ["127.0.0.1", "http://127.0.0.1:11434/"],
  [":8000", "http://127.0.0.1:8000/"],
  ["gpu.test:80", "http://gpu.test/"],
  ["https://gpu.test/ollama", "https://gpu.test/ollama"],
])("reads the address %s", (written, url) => expect(ollamaUrl(written).href).toBe(url));
