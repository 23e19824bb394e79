// Takes the manual's picture of the viewer: screenshot.mjs PAGE PICTURE
import { startBrowser } from "../../tests/web/browser.mjs";

const [file, picture] = process.argv.slice(2);
const { page, open, close } = await startBrowser();
await open(file);
await page.screenshot({ path: picture });
await close();
