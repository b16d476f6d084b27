export { markdownTable } from '../document/markdown.ts';
