// The parts of a drawing, as plain data that React and the HTML renderer each turn into SVG.

export interface Shape {
  tag: 'g' | 'rect' | 'line' | 'path' | 'text' | 'title';
  /** By React's names for them. */
  attributes: Record<string, string | number | undefined>;
  text?: string;
  children?: Shape[];
}

export function shape(tag: Shape['tag'], attributes: Shape['attributes'], text?: string): Shape {
  return { tag, attributes, text };
}

/** The window's theme and the export's style sheet each define these colours. */
export function paint(look: string): string {
  return `var(--${look})`;
}

/** Each meter has a form as well as a colour of its own. */
const MARKERS = [
  ['M-3.5,0a3.5,3.5 0 1,0 7,0a3.5,3.5 0 1,0 -7,0', 'text'],
  ['M0,-4.5L4.5,0L0,4.5L-4.5,0Z', 'good'],
  ['M0,-4L4,3.5H-4Z', 'warning'],
  ['M-3,-3h6v6h-6Z', 'accent'],
] as const;

function markerOf(meter: number): (typeof MARKERS)[number] {
  return MARKERS[meter % MARKERS.length] ?? MARKERS[0];
}

export function meterPaint(meter: number): string {
  return paint(markerOf(meter)[1]);
}

export function marker(meter: number, x: number, y: number, isFilled: boolean): Shape {
  const [d, look] = markerOf(meter);
  const fill = paint(isFilled ? look : 'page');
  return shape('path', { d, transform: `translate(${x} ${y})`, fill, stroke: paint(look) });
}

/** An entry of a legend. Its sign is drawn around the origin. */
export interface Key {
  label: string;
  sign: Shape;
}

/** Text cannot be measured here, so this is a generous width of one letter. */
export const LETTER = 6.4;
const KEY = { sign: 16, gap: 10, line: 18 };

/** Sets the keys in as many lines as they need. */
export function legendOf(
  keys: Key[],
  top: number,
  width: number,
): { shapes: Shape[]; bottom: number } {
  let x = 0;
  let y = top + KEY.line / 2;
  const shapes: Shape[] = [];
  for (const { label, sign } of keys) {
    const size = KEY.sign + label.length * LETTER;
    if (x > 0 && x + size > width) {
      x = 0;
      y += KEY.line;
    }
    const children = [sign, shape('text', { x: 10, y: 4 }, label)];
    shapes.push({ ...shape('g', { transform: `translate(${x + 6} ${y})` }), children });
    x += size + KEY.gap;
  }
  return { shapes, bottom: y + KEY.line / 2 };
}
