// The page's own words, from the same catalogue as Python's.

let catalogue = {};
const loaded = { en: {} };

export const t = (message) => catalogue[message] ?? message;

export async function speak(language) {
  document.documentElement.lang = language;
  loaded[language] ??= await (await fetch(`words/${language}`)).json();
  catalogue = loaded[document.documentElement.lang] ?? catalogue;
  for (const element of document.querySelectorAll("[data-t]")) {
    element.dataset.t ||= element.textContent;
    element.textContent = t(element.dataset.t);
  }
  for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = t(element.dataset.label);
}
