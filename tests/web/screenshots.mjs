// To look at pages as their readers will: node screenshots.mjs PAGE.html ...
// Writes PAGE-laptop.png, PAGE-phone.png and PAGE.pdf, which `pdftoppm -gray -png` shows in grey.
import { LAPTOP, PHONE, startBrowser } from "./browser.mjs";

const { page, open, close } = await startBrowser();
for (const file of process.argv.slice(2)) {
  const stem = file.replace(/\.html$/, "");
  await open(file, PHONE);
  await page.screenshot({ path: `${stem}-phone.png`, fullPage: true });
  await open(file, LAPTOP);
  await page.screenshot({ path: `${stem}-laptop.png`, fullPage: true });
  await page.pdf({ path: `${stem}.pdf` });
}
await close();
