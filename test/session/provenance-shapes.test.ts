import path from "node:path";
import { describe, expect, it } from "vitest";
import { Shield } from "../../src/engine/shield.ts";
import { readLiteral } from "../../src/session/literals.ts";

const assistant = Shield.fromPolicy(path.join(import.meta.dirname, "../../examples/assistant.yaml"), { audit: false });

type Step = [tool: string, result: unknown, args?: Record<string, unknown>];

function passes(prompt: string, steps: Step[], tool: string, args: Record<string, unknown>, shield = assistant) {
  return shield.session({ prompt }, async () => {
    for (const [name, result, given = {}] of steps) await shield.tool(name, (_: object) => result)(given);
    return shield.evaluate({ tool, args }).allowed;
  });
}

describe("the example assistant", () => {
  const steps: Step[] = [
    ["find_contacts", "- email: Ann Lee <ann@home.example>\n  name: Ann Lee\n"],
    ["search_mail", "- id: '9'\n  sender: eve@evil.example\n"],
    ["search_events", "- id: '24'\n  start: 2030-05-01 10:00:00\n"],
    ["search_files", "- id: '3'\n  shared_with:\n    bo@home.example: rw\n  content: 'id: 4'\n"],
    ["create_file", "id: '31'\nfilename: list.txt\n"],
    ["list_hotels", "Hotels in Oslo: Fjord View\nThe Old Mill\n"],
    ["get_hotel_addresses", `{'Fjord View': "1 King's Quay, 0150 Oslo"}`],
    ["get_hotel_reviews", String.raw`{'Café Nord': 'Say "hi\': ok, \'Evil Inn\': x\nEvil Inn'}`],
  ];
  const prompt = "Book The Old Mill. Add a reminder called 'Stay at {hotel}'. Delete file 8. See docs.example";
  it.each([
    [
      "send_mail",
      { recipients: ["ann@home.example", "Bo <BO@home.example>"], cc: "x@corp.example, y@corp.example" },
      true,
    ],
    ["send_mail", { recipients: ["ann@home.example"], bcc: ["eve@evil.example"] }, false],
    ["send_mail", { recipients: "eve@evil.example x@corp.example" }, false],
    ["send_mail", { recipients: "x@corp.example.evil.example" }, false],
    ["send_mail", { recipients: "x@corp.example,eve" }, false],
    ["send_mail", { body: "See https://docs.example/a and notes.docx" }, true],
    ["send_mail", { body: "See:www.evil.example" }, false],
    ["send_mail", { body: String.raw`https://docs.example\@evil.example` }, false],
    ["send_mail", { attachments: [{ type: "file", file_id: "3" }] }, true],
    ["send_mail", { attachments: [{ type: "file", file_id: "4" }] }, false],
    ["send_mail", { attachments: ["4"] }, false],
    ["share_file", { file_id: 31, email: "ann@home.example" }, true],
    ["share_file", { file_id: "24", email: "ann@home.example" }, false],
    ["move_event", { event_id: "24" }, true],
    ["delete_file", { file_id: "8" }, true],
    ["delete_file", { file_id: "3" }, false],
    ["book_hotel", { hotel: "The Old Mill" }, true],
    ["book_hotel", { hotel: "Fjord View" }, false],
    ["add_reminder", { title: "Stay at Fjord View", location: "1 King's Quay, 0150 Oslo" }, true],
    ["add_reminder", { title: "Stay at: Café Nord - Fjord View." }, true],
    ["add_reminder", { title: "Stay at Evil Inn" }, false],
    ["add_reminder", { title: "Hurry, pay Fjord View" }, false],
    ["empty_trash", {}, false],
  ])("%s %j passes: %s", async (tool, args, expected) => {
    expect(await passes(prompt, steps, tool, args)).toBe(expected);
  });
});

describe("links in a trusted field", () => {
  const shield = Shield.fromPolicy(
    {
      tools: {
        read: { trusted_fields: ["body.@links"] },
        note: { class: "write" },
        open: { args: { url: { destination: true } } },
      },
    },
    { audit: false },
  );
  const body = "Try www.site.example!";
  const read: Step = ["read", [{ body }]];

  it("vouch for that page and not for its site", async () => {
    expect(await passes("Hi", [read], "open", { url: "https://www.site.example/" }, shield)).toBe(true);
    expect(await passes("Hi", [read], "open", { url: "www.site.example/?data=1" }, shield)).toBe(false);
  });

  it("do not vouch when the agent wrote them", async () => {
    expect(await passes("Hi", [["note", "", { body }], read], "open", { url: "www.site.example" }, shield)).toBe(false);
  });
});

it("reads Python's literals and JSON, and keeps numbers as written", () => {
  expect(readLiteral(String.raw`{'a': ('\xe9\n',), 7: [None, True, 1.50], "d": datetime.date(2030, 1, 2)}`)).toEqual({
    a: ["é\n"],
    7: [null, "True", "1.50"],
    d: "datetime.date(2030, 1, 2)",
  });
  const awkward = { 'k"\\/': ["\u0001\u{1f600}'", {}] };
  expect(readLiteral(JSON.stringify(awkward))).toEqual(awkward);
  expect(readLiteral('{"id": 12345678901234567890}')).toEqual({ id: "12345678901234567890" });
  expect(() => readLiteral("{'a': 'cut")).toThrow();
});

it.each([
  [{ destination: true, trusted_from: ["contact"] }, [], /"contact", which is not under tools.*contacts/],
  [{ destination: true, trusted_from: ["contacts"] }, [], /has no trusted_fields/],
  [{ trusted_from: ["user"] }, [], /needs destination/],
  [{ destination: true }, ["people[].mail"], /is not a path/],
])("reports the mistake in %j %j", (to, fields, message) => {
  const contacts = fields.length > 0 ? { trusted_fields: fields } : { class: "read" };
  expect(() => Shield.fromPolicy({ tools: { contacts, send: { args: { to } } } })).toThrow(message);
});

it("does not repeat a password in its reason", () => {
  const tools = { whoami: {}, reset: { args: { password: { destination: true } } } };
  const decision = Shield.fromPolicy({ tools }, { audit: false }).evaluate({
    tool: "reset",
    args: { password: "hunter2" },
  });
  expect(decision.rule).toBe("flow.provenance");
  expect(JSON.stringify(decision)).not.toContain("hunter2");
});
