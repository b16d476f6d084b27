import type { Document } from './blocks.ts';
import { renderHtml } from './html.ts';
import { renderMarkdown } from './markdown.ts';

export interface Export {
  /** What is saved or copied. */
  text: string;
  /** What that text was made from, so that a preview can draw it. A data format has none. */
  document?: Document;
}

export function exportOf(document: Document, format: 'md' | 'html'): Export {
  return { document, text: format === 'html' ? renderHtml(document) : renderMarkdown(document) };
}
