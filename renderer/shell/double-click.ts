/**
 * A button's click often changes the page. The second half of a double click would then press
 * whatever has taken the button's place, or select the text there.
 */
export function ignoreDoubleClicksOnButtons(): void {
  let beganOnButton = false;

  function onMouse(event: MouseEvent): void {
    if (event.detail === 1 && event.type === 'mousedown')
      beganOnButton = event.target instanceof Element && event.target.closest('button') !== null;
    if (event.detail < 2 || !beganOnButton) return;
    event.preventDefault();
    event.stopPropagation();
  }

  window.addEventListener('mousedown', onMouse, { capture: true });
  window.addEventListener('click', onMouse, { capture: true });
}
