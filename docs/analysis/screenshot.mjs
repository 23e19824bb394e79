// Takes the manual's picture of the viewer: screenshot.mjs PAGE PICTURE
import { Chromium } from "../../tests/lab/view/chromium.mjs";

const [page, picture] = process.argv.slice(2);
const browser = new Chromium("profile");
await browser.open(page, 1280, 900);
for (const key of "cjjjjj") {
  await browser.press(key);
}
await browser.screenshot(picture);
await browser.close();
