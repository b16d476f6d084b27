import { expect, test } from 'vitest';
import { menuTemplate } from './menu-template.ts';

test.for([
  ['darwin', 'appMenu', 'close'],
  ['win32', undefined, 'quit'],
  ['linux', undefined, 'quit'],
])('on %s the first menu is %s, and File ends in %s', ([platform, first, last]) => {
  const menus = menuTemplate(platform);
  const file = menus.find(({ label }) => label === '&File');
  expect([menus[0].role, file.submenu.at(-1).role]).toEqual([first, last]);
});
