// What can be told by name alone to be temporary or generated.
const FOLDERS =
  "node_modules|dist|build|_build|out|target|obj|coverage|htmlcov|te?mp|logs?|cache|generated|__pycache__|__generated__|venv|[^/]*\\.egg-info|" +
  "\\.(?:next|nuxt|output|svelte-kit|turbo|venv|tox|nox|gradle|terraform|te?mp|nyc_output|ipynb_checkpoints|\\w*-?_?cache)";
const FILES =
  "[^/]*(?:\\.(?:py[cod]|py\\[\\w+\\]|[oa]|lo|la|obj|class|log|log\\.[*\\d]+|te?mp|bak|orig|rej|sw[op]|map|tsbuildinfo|gcda|gcno|profraw|pid|aux|elc|cache)|~)|" +
  "\\.ds_store|thumbs\\.db|\\._\\*|\\.coverage[^/]*|nohup\\.out";
const DISPOSABLE = new RegExp(`(?:^|/)(?:(?:${FOLDERS})(?:/|$)|(?:${FILES})$)`, "i");

export function isDisposable(path: string): boolean {
  return DISPOSABLE.test(path.slice(-400));
}

/** Whether a variable's name says that it holds a folder made to be thrown away. */
export function namesScratch(word: string): boolean {
  return /^\$\{?\w*(?:te?mp|scratch|build|dist|cache|stag(?:e|ing)|work_?dir|out(?:put)?_?dir|sandbox|venv)/i.test(
    word.slice(0, 100),
  );
}
