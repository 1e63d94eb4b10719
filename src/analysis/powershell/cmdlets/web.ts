import { readFile, writeFile } from "../../files.ts";
import { sendRequest } from "../../network.ts";
import { type Call, type CmdletTable, cmdlet } from "../parameters.ts";
import { isA, listOf, textOf, type Value } from "../values.ts";
import { filePath } from "./targets.ts";

const REQUEST =
  "uri# usebasicparsing method|custommethod= body= outfile= infile= headers= form= contenttype= token= authentication= useragent= passthru timeoutsec|connectiontimeoutseconds= operationtimeoutseconds= proxy= websession= sessionvariable= maximumredirection= maximumretrycount= retryintervalsec= statuscodevariable= responseheadersvariable= sslprotocol= httpversion=";

/** A file among a form's fields is sent whole. */
function bodyOf(call: Call, value: Value | undefined): string {
  const fields = isA(value, "table") ? [...value.entries.values()].flatMap(listOf) : [];
  return (
    textOf(value, "\n") + fields.map((field) => (isA(field, "item") ? readFile(call.context, field.path) : "")).join("")
  );
}

function request(call: Call): Value {
  const { context } = call;
  const [inFile, outFile] = [call.text("infile"), call.text("outfile")];
  const body =
    bodyOf(call, call.value("body") ?? call.value("form") ?? call.input) +
    (inFile === undefined ? "" : readFile(context, filePath(call, inFile)));
  const headers = ["headers", "token", "credential", "useragent"].flatMap((name) => call.text(name) ?? []).join("\n");
  const response = sendRequest(context, {
    url: call.text("uri") ?? "",
    method: call.text("method")?.toUpperCase() ?? "GET",
    headers,
    body,
  });
  if (outFile === undefined) return response;
  writeFile(context, filePath(call, outFile), "replace", response);
  return call.has("passthru") ? response : null;
}

export const WEB_CMDLETS: CmdletTable = {
  "invoke-webrequest iwr invoke-restmethod irm curl wget": cmdlet(REQUEST, request),
  "start-bitstransfer": cmdlet("source# destination# transfertype= displayname= priority=", (call) => {
    const { context } = call;
    const [source = "", destination = "."] = [call.text("source"), call.text("destination")];
    if (/^upload/i.test(call.text("transfertype") ?? ""))
      sendRequest(context, { url: destination, body: readFile(context, filePath(call, source)) });
    else
      writeFile(context, filePath(call, destination), "replace", sendRequest(context, { url: source, method: "GET" }));
  }),
  "send-mailmessage": cmdlet("to# subject# body# smtpserver# from= attachments= port= cc= bcc=", (call) => {
    const attached = [...call.texts("attachments"), ...(call.input ?? [])].map((path) =>
      readFile(call.context, filePath(call, textOf(path))),
    );
    const body = [call.text("subject"), call.text("body"), ...attached].join("\n");
    for (const address of call.texts("to")) sendRequest(call.context, { url: address, body });
  }),
  "resolve-dnsname": cmdlet("name# type# server=", (call) =>
    sendRequest(call.context, { url: call.text("name") ?? "" }),
  ),
};
