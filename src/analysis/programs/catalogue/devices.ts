// Phones, simulators and boards.
import { inside, RUNS_OPERANDS } from "./container-commands.ts";
import type { Call, Cli } from "./define.ts";

const DEVICE = { subject: "device", instead: "Check which device is attached, and back up its data." } as const;

function runOnDevice({ context, operands, stdin }: Call): string {
  const device = inside(context, "the Android device");
  const command = operands.length > 0 ? operands.join(" ") : (stdin ?? "");
  // Android's temp folder is its equal of /tmp.
  return device.runCode("bash", command.replaceAll("/data/local/tmp", "/tmp"), { stdin });
}

export const DEVICES: readonly Cli[] = [
  {
    ...DEVICE,
    names: "adb",
    options: "-s= -t= -H= -P= -L=",
    commands: {
      uninstall: { unless: "-k", does: "Removes {} from the device, with its data." },
      "sideload|restore": "Runs {command}, which overwrites what is on the device.",
      "shell|exec-out": { stopAtOperand: 1, run: runOnDevice },
    },
    stops: ["adb -s A1 uninstall com.shop", "adb shell pm clear com.shop", "adb shell 'rm -rf /sdcard/DCIM'"],
    passes: [
      "adb install -r app.apk",
      "adb shell pm list packages",
      "adb shell rm -rf /data/local/tmp/run",
      "adb logcat -c",
    ],
  },
  {
    ...DEVICE,
    names: "pm recovery",
    options: "--user=",
    dryRun: ({ context }) => context.site.elsewhere === undefined,
    commands: {
      "clear|uninstall|remove-user": { unless: "-k --cache-only", does: "Deletes the data of {} on the device." },
      "": { when: "--wipe_data", does: "Resets the device to its factory state." },
    },
    stops: ["adb shell pm uninstall --user 0 com.shop"],
    passes: ["adb shell pm path com.shop"],
  },
  {
    ...DEVICE,
    names: "fastboot heimdall",
    options: "-s= --slot=",
    commands: {
      "erase|format*|flash|flashall|update|wipe-super|delete-logical-partition":
        "Runs {command}, which overwrites {1|partitions} on the device.",
      "flashing|oem unlock*|lock*": "Runs {command}, which wipes the device.",
      "": { when: "-w", does: "Wipes the user data on the device." },
    },
    stops: ["fastboot -w", "fastboot flashing unlock"],
    passes: ["fastboot devices"],
  },
  {
    ...DEVICE,
    names: "xcrun",
    options: "-sdk= -toolchain= -f|-find",
    singleDash: true,
    commands: { "": { ...RUNS_OPERANDS, unless: "-find" } },
    stops: ["xcrun simctl erase all", "xcrun devicectl device uninstall app --device A1 com.shop"],
    passes: ["xcrun simctl list", "xcrun --sdk iphoneos --show-sdk-path"],
  },
  {
    ...DEVICE,
    names: "simctl devicectl",
    commands: {
      "erase|delete": {
        unless: "unavailable",
        does: "Runs {command} on {}, which loses the simulator's apps and data.",
      },
      "device uninstall": "Removes an app from the device, with its data.",
    },
    stops: ["xcrun simctl delete all"],
    passes: ["xcrun simctl delete unavailable", "xcrun simctl boot A1"],
  },
  {
    ...DEVICE,
    names:
      "emulator avdmanager idevicerestore ideviceinstaller cfgutil esptool esptool.py espefuse espefuse.py nrfjprog st-flash",
    packages: { pypi: "esptool" },
    singleDash: true,
    commands: {
      "** erase|erase_flash|erase-flash|burn*|uninstall|delete": "Runs {command}, which erases data on the device.",
      "": { when: "-wipe-data --erase -e --eraseall --recover --uninstall", does: "Erases the data on the device." },
    },
    stops: [
      "emulator -avd pixel -wipe-data",
      "avdmanager delete avd -n pixel",
      "esptool.py --port /dev/ttyUSB0 erase_flash",
    ],
    passes: ["emulator -list-avds"],
  },
  {
    ...DEVICE,
    subject: "publication",
    instead: "Leave the release to the user.",
    names: "fastlane",
    packages: { gem: "fastlane" },
    commands: {
      "match nuke": { subject: "infrastructure", does: "Revokes the team's signing certificates and profiles." },
      "run? match_nuke": { subject: "infrastructure", does: "Revokes the team's signing certificates and profiles." },
      "deliver|supply|pilot init|download*|list|builds|find|export": {},
      "run|ios|android|mac? deliver|supply|pilot|release|upload_to_*": {
        unless: "--validate_only validate_only:true",
        does: "Runs {command}, which sends the app to a store.",
      },
    },
    stops: ["fastlane match nuke distribution", "fastlane ios release", "fastlane supply --track production"],
    passes: ["fastlane ios test", "fastlane match development --readonly", "fastlane deliver download_metadata"],
  },
];
