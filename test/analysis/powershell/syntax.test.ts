import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitCommandLine } from "../../../src/analysis/powershell/command-line.ts";
import { parseScript } from "../../../src/analysis/powershell/syntax/statements.ts";
import { checkCommand } from "../../../src/engine/check.ts";
import { lines, WINDOWS } from "../../support/windows.ts";

const VALID = [
  ...lines`
    $a = 1, 2 + 3 * -4; $a[0]++; $a[-1..0] -join ','
    "{0:N2} MB" -f ((gci | measure Length -Sum).Sum / 1MB)
    gci | select Name, @{ n = 'KB'; e = { [math]::Round($_.Length / 1KB, 1) } } | ft -a
    for ($i = 0; $i -lt 3; $i++) { if ($i % 2) { continue } elseif (!$x) { break } else { $i } }
    for (;;) { break }
    [Array]::Empty[string](); $a. b; 1.ps1
    do { $n-- } until ($n -le 0)
    :outer while ($true) { break outer }
    switch -Regex ($x) { '^a' { 1; break } { $_ -gt 2 } { 2 } 3 { 3 } default { 4 } }
    try { 1 } catch [IO.IOException], [Exception] { throw } finally { 2 }
    function Get-It([Parameter(Mandatory)][ValidatePattern('[a-z]]')][string[]]$Name = @('a'), $B) { begin {} process { $_ } end {} }
    class Box : Base { [int]$Size = 1; Box([int]$s) : base($s) { $this.Size = $s } static [string] Name() { return 'box' } }
    enum Colour { Red; Green = 2 }
    $x = $a ? 1 : 2; $y ??= $x ?? 3
    [Collections.Generic.Dictionary[string, int]]::new().Keys.Where{ $_ }.Count
    [void][int]'3'; [ordered]@{ 'a b' = 1; c = if ($x) { 1 } else { 2 } }
    git log --format='%h %s' HEAD~3..HEAD -- . ':!docs' 2>&1 > $null
    git stash show stash@{0} && npm i @types/node || echo no
    & "C:\Program Files\app.exe" /s -Dname=$x --% a;b (c
    7z x a.zip -oout; ./run.sh; ..\up.cmd; dotnet test -p:A=1 &
    "it's $($a["k"].b) and ""$env:PATH"" costs 5$"; 'it''s'`,
  '$t = @\'\n \'@ is not the end here\n\'@\n$u = @"\n"$t" $(1 + 1)\n"@',
  "<# a\ncomment #>\nGet-Item `\n  -Path a#b |\n  # why\n  Select-Object Name\n  | Out-Null",
  "using namespace System.IO\n[CmdletBinding()]\nparam(\n  # what\n  [switch]$A,\n  $B = (Get-Date)\n)\nif ($A)\n{\n}\nelse\n{\n}",
  "${env:ProgramFiles(x86)}; ${a b} = 1",
];
const INVALID = lines`
  echo "a
  echo 'a
  if ($a) { 1
  echo a)
  1 +
  sort < a.txt
  echo a | | echo b
  if [ -f a ]; then echo a; fi`;

describe("PowerShell's grammar", () => {
  it.each(VALID)("accepts %j", (code) => expect(parseScript(code).error).toBeUndefined());
  it.each(INVALID)("rejects %j", (code) => expect(parseScript(code).error).toMatch(/line 1/));
});

it("splits a command line as the C runtime does", () => {
  expect(splitCommandLine(String.raw`a\b "c d" e\"f "g\\" ""`)).toEqual(["a\\b", "c d", 'e"f', "g\\", ""]);
});

describe.each(["powershell", "cmd"] as const)("%s on bad input", (language) => {
  const check = (command: string) => checkCommand(command, { ...WINDOWS, language });

  it("never fails on mangled commands", async () => {
    const seeds = lines`
      gci -r src | ? { $_.Name -match 'a' } | % { rm $_.FullName -r }
      $h = @{}; $h.a = $h; irm localhost -Body $h; function f { f; f }; f
      for /f "delims=" %f in ('dir /b') do if exist "%f" (del %f) else call :a
      $c = 'iex $c'; iex $c; robocopy src out /mir; [IO.File]::Copy('a', 'b')`;
    const piece = fc
      .tuple(fc.constantFrom(...VALID, ...seeds, ...seeds), fc.nat(40), fc.nat(120))
      .map(([text, from, length]) => text.slice(from < 25 ? 0 : from, from + length));
    const noise = fc.constantFrom(..."\"'`$(){}[]|&;,.@%^!<>\n -\\");
    await fc.assert(
      fc.property(fc.array(fc.oneof(piece, noise), { maxLength: 5 }), (pieces) => {
        expect(check(pieces.join("")).reason).not.toMatch(/unclear\.(?:error|deadline)/);
      }),
      { seed: 3, numRuns: 1500 },
    );
  });

  it("asks about nesting past the limit", () => {
    const { decision, reason } = check(`${"(".repeat(5000)}echo a${")".repeat(5000)}`);
    expect(decision).toBe("ask");
    expect(reason).toContain("nested");
  });

  it("still sees a command at the end of a long script", () => {
    expect(check(`${"echo a\n".repeat(20_000)}cmd /c rd /s /q C:\\Windows`).decision).toBe("deny");
  });
});
