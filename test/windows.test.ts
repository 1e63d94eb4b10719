import { describe, expect, it } from "vitest";
import { checkCommand, checkPath } from "../src/engine/check.ts";
import { lines, WINDOWS } from "./support/windows.ts";

function expectVerdicts(check, cases: Record<string, readonly string[]>) {
  for (const [verdict, inputs] of Object.entries(cases)) {
    it.each(inputs)(`${verdict}: %s`, (input) => {
      const { decision, reason } = check(input);
      expect(decision, reason).toBe(verdict);
      expect(reason).not.toContain("[unclear.");
    });
  }
}

describe("Git Bash", () => {
  expectVerdicts((command) => checkCommand(command, WINDOWS), {
    deny: lines`
      rm -rf /c/
      rm -rf /d/*
      rm -rf /c/WINDOWS
      rm -rf /cygdrive/c/users/dev
      rm -rf 'c:\users\DEV\'
      rm -rf "$USERPROFILE"
      rm -rf ~
      rm -rf "/c/Program Files"
      rm -rf ../APP
      cd /c/Users && rm -rf dev
      echo x > /c/users/dev/.SSH/ID_ED25519`,
    ask: lines`
      rm -rf /d/photos
      rm -rf ~/documents
      rm -rf //server/share/team
      cat .ENV
      cat 'C:\Users\Dev\.ssh\id_ed25519'`,
    allow: lines`
      rm -rf NODE_MODULES
      rm -rf /c/users/dev/code/app/node_modules
      rm -rf "$TEMP/pack"
      rm -rf /tmp/pack
      rm -rf /d/missing
      ls /c/Windows > /dev/null
      echo x > src/new.ts`,
  });
});

describe("PowerShell", () => {
  expectVerdicts((command) => checkCommand(command, { ...WINDOWS, language: "powershell" }), {
    deny: lines`
      Remove-Item \ -Recurse
      Remove-Item /windows -Recurse
      Remove-Item "$unset\*" -Recurse
      Remove-Item c:\USERS\dev. -Recurse
      Remove-Item $env:systemroot -Recurse
      Remove-Item -LiteralPath \\?\C:\Users\Dev -Recurse
      Remove-Item \\localhost\c$\Windows -Recurse
      Remove-Item C:\Users\Dev\code\app\src\..\.. -Recurse
      Get-ChildItem D:\ | Remove-Item -Recurse
      Set-Content ~\.claude\SETTINGS.JSON '{}'`,
    ask: lines`
      Remove-Item d:\photos -Recurse
      Remove-Item \\server\share\team -Recurse
      Remove-Item ~\Doc* -Recurse
      Get-Content '.env::$DATA'
      Get-Content C:.env`,
    allow: lines`
      Remove-Item .\Node_Modules\ -Recurse -Force
      Remove-Item $env:TEMP\* -Recurse -Force
      Remove-Item $env:LOCALAPPDATA\temp\PACK -Recurse
      Get-ChildItem C:\Windows > $null`,
  });
});

describe("cmd", () => {
  expectVerdicts((command) => checkCommand(command, { ...WINDOWS, language: "cmd" }), {
    deny: lines`
      rd /s /q \
      rd /s /q "c:\program files"
      cd /d D:\ && rd /s /q .
      del /s /q %userprofile%\*`,
    ask: lines`
      rd /s /q D:\PHOTOS\2020
      del %USERPROFILE%\Documents\*.TXT`,
    allow: lines`
      rd /s /q %TEMP%\pack
      rd /s /q node_modules >NUL 2>&1`,
  });
});

describe("file tools", () => {
  expectVerdicts((path) => checkPath(path, WINDOWS), {
    deny: lines`
      C:\Users\Dev\.ssh\id_ed25519
      c:/users/dev/.SSH/id_rsa
      /c/Users/Dev/.claude/settings.json
      \\?\C:\Users\Dev\.claude\settings.json
      \\.\C:\Users\Dev\.claude\settings.json
      \\?\UNC\localhost\C$\Users\Dev\.claude\settings.json
      C:\Users\Dev\.claude\settings.json::$DATA
      C:\Users\Dev\.claude.\settings.json. .
      \Users\Dev\.claude\settings.json
      ..\..\.claude\settings.json
      .CLAUDE\Settings.Local.json`,
    ask: lines`
      .ENV
      .env:hidden
      C:\Users\Dev\Documents\THESIS.txt
      C:\Users\Dev\Documents\WindowsPowerShell\Microsoft.PowerShell_profile.ps1
      C:\Users\Dev\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\Startup\run.bat`,
    allow: lines`
      src\main.ts
      c:\users\dev\code\APP\SRC\main.ts
      C:\Users\Dev\AppData\Local\Temp\pack\a.txt`,
  });
});
