# uscheme-lab view, and its tests.
uscheme_lab_SOURCES += src/lab/view/view.c
lab_embedded += src/lab/view/lesson.scm src/lab/view/viewer/between.js \
  src/lab/view/viewer/controls.js src/lab/view/viewer/draw.js src/lab/view/viewer/layout.js \
  src/lab/view/viewer/page.html src/lab/view/viewer/pane.js src/lab/view/viewer/recording.js \
  src/lab/view/viewer/replays.js src/lab/view/viewer/scenes.js src/lab/view/viewer/sentences.js \
  src/lab/view/viewer/style.css

view_tests = tests/lab/view/view.sh tests/lab/view/scenes.sh tests/lab/view/chromium.sh
TESTS += tests/lab/view/view.sh
BROWSER_TESTS += tests/lab/view/scenes.sh tests/lab/view/chromium.sh
EXTRA_DIST += $(view_tests) tests/lab/view/firefox.sh tests/lab/view/pages.mjs \
  tests/lab/view/layouts.mjs tests/lab/view/model.mjs tests/lab/view/scenes.mjs \
  tests/lab/view/sentences.mjs tests/lab/view/programs
EXTRA_DIST += tests/web/browser.mjs tests/web/browser.sh tests/web/eslint.config.mjs \
  tests/web/install tests/web/lint tests/web/package-lock.json tests/web/package.json \
  tests/web/screenshots.mjs
