// Starts Firefox. FIREFOX names the conda prefix that holds the browser and its libraries.

import { createRequire } from "node:module";
import { join } from "node:path";

// The packages are installed in the working directory, not beside this script.
const require = createRequire(`${process.cwd()}/`);

/** Firefox has one colour scheme for all its pages. */
export function launch(colorScheme) {
  const prefix = process.env.FIREFOX;
  return require("puppeteer-core").launch({
    browser: "firefox",
    executablePath: join(prefix, "bin/firefox"),
    defaultViewport: { width: 1280, height: 720 },
    timeout: 180_000,
    env: { ...process.env, HOME: prefix, LD_LIBRARY_PATH: join(prefix, "lib"), TZ: "Asia/Tokyo" },
    extraPrefsFirefox: {
      "layout.css.prefers-color-scheme.content-override": { dark: 0, light: 1 }[colorScheme],
      // Keeps Firefox's background services off the network.
      "network.dns.disabled": true,
      "network.proxy.type": 0,
    },
  });
}
