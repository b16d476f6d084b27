/** Runs in the page. Gives whatever scrolls sideways, and axis labels that wrap. */
export function cramped() {
  const scrolls = (element) =>
    /auto|scroll/.test(getComputedStyle(element).overflowX) &&
    element.scrollWidth > element.clientWidth + 1;
  const wraps = (element) =>
    element.offsetHeight > 2 * parseFloat(getComputedStyle(element).fontSize);
  return [
    ...[...document.querySelectorAll('*')].filter(scrolls),
    ...[...document.querySelectorAll('.axis > *')].filter(wraps),
  ].map((element) => element.outerHTML.slice(0, 120));
}
