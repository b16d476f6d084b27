// The chart, with its tooltips and the two ways to choose a span on it: by dragging, and by keys.
import {
  createElement,
  useCallback,
  useMemo,
  useState,
  type JSX,
  type KeyboardEvent,
  type PointerEvent,
} from 'react';
import type { Span } from '#shared/audit/span.ts';
import type { Chart } from '#shared/document/chart.ts';
import { drawChart, type Drawing, type Spot } from '#shared/document/drawing.ts';
import type { Shape } from '#shared/document/shapes.ts';

/** A pointer this near to a reading means that reading, and a shorter drag is a click. */
const NEAR_PIXELS = 4;
const TOOLTIP_GAP = 12;
const STILL_WIDTH = 640;
const HELP_ID = 'chart-help';
const HELP = 'Drag to choose a period. Keys: arrows move, Shift extends, Enter chooses.';

/** The window has tooltips of its own, so the titles are left out. */
function elementOf({ tag, attributes, text, children }: Shape, key: number): JSX.Element | null {
  if (tag === 'title') return null;
  return createElement(tag, { key, ...attributes }, text, children?.map(elementOf));
}

function spotAt({ spots, x }: Drawing, pixel: number): number {
  const distance = ({ from }: Spot): number => Math.abs(x(from) - pixel);
  const [reading] = spots
    .filter((spot) => spot.from === spot.to && distance(spot) <= NEAR_PIXELS)
    .sort((a, b) => distance(a) - distance(b));
  if (reading) return spots.indexOf(reading);
  return spots.findLastIndex(({ from, to }) => from < to && x(from) <= pixel);
}

function indexAfter(key: string, index: number, { spots }: Drawing): number | undefined {
  const isReading = ({ from, to }: Spot): boolean => from === to;
  const targets: Record<string, number | undefined> = {
    ArrowLeft: index - 1,
    ArrowRight: index + 1,
    Home: 0,
    End: spots.length - 1,
    PageUp: spots.findLastIndex((spot, at) => at < index && isReading(spot)),
    PageDown: spots.findIndex((spot, at) => at > index && isReading(spot)),
  };
  const target = targets[key];
  if (target === undefined) return undefined;
  return spots[target] ? target : index;
}

/** Indexes of spots: where a selection began, and where the pointer or the keys are now. */
interface Selection {
  anchor: number;
  head: number;
}

function spanOf({ anchor, head }: Selection, { spots }: Drawing): Span | undefined {
  const first = spots[Math.min(anchor, head)];
  const last = spots[Math.max(anchor, head)];
  return first && last && { from: first.from, to: last.to };
}

interface Props {
  chart: Chart;
  onChoose: (span: Span) => void;
}

function Plot({ chart, width, onChoose }: Props & { width: number }): JSX.Element {
  const drawing = useMemo(() => drawChart(chart, width), [chart, width]);
  const picture = useMemo(() => drawing.shapes.map(elementOf), [drawing]);
  const [selection, select] = useState<Selection | null>(null);
  const [isDragging, setDragging] = useState(false);
  const { height, x, spots } = drawing;
  const span = selection && spanOf(selection, drawing);
  const spot = selection && spots[selection.head];

  function choose(): void {
    if (!span || span.from === span.to) return;
    select(null);
    onChoose(span);
  }

  function point(event: PointerEvent<SVGSVGElement>, anchor?: number): void {
    const head = spotAt(drawing, event.clientX - event.currentTarget.getBoundingClientRect().left);
    if (head >= 0) select({ anchor: anchor ?? head, head });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') return choose();
    if (event.key === 'Escape') return select(null);
    const head = indexAfter(event.key, selection?.head ?? spots.length, drawing);
    if (head === undefined || !spots[head]) return;
    event.preventDefault();
    select({ anchor: event.shiftKey ? (selection?.anchor ?? head) : head, head });
  }

  const middle = spot ? x(spot.to) : 0;
  return (
    <>
      <svg
        {...{ width, height, onKeyDown }}
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- No input can hold a drawing.
        role="slider"
        tabIndex={0}
        aria-label="Cost and plan meters over time"
        aria-describedby={HELP_ID}
        aria-valuemin={0}
        aria-valuemax={spots.length - 1}
        aria-valuenow={selection?.head ?? spots.length - 1}
        aria-valuetext={(spot ?? spots.at(-1))?.lines.join(', ')}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDragging(true);
          point(event);
        }}
        onPointerMove={(event) => point(event, isDragging ? selection?.anchor : undefined)}
        onPointerUp={() => {
          setDragging(false);
          if (selection?.anchor !== selection?.head) choose();
        }}
        onPointerLeave={() => select(null)}
        onBlur={() => select(null)}
      >
        {picture}
        {span && (
          <rect
            className="cursor"
            x={x(span.from) - 1}
            width={x(span.to) - x(span.from) + 2}
            y={drawing.top}
            height={drawing.bottom - drawing.top}
          />
        )}
      </svg>
      {spot && (
        <div
          className="tooltip"
          aria-hidden="true"
          style={
            middle < width / 2
              ? { left: middle + TOOLTIP_GAP }
              : { right: width - x(spot.from) + TOOLTIP_GAP }
          }
        >
          {spot.lines.join('\n')}
        </div>
      )}
    </>
  );
}

export function UsageChart(props: Props): JSX.Element {
  const [width, setWidth] = useState(0);
  const measure = useCallback((element: HTMLDivElement) => {
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div className="stack tight">
      <div className="plot" ref={measure}>
        {width > 0 && <Plot {...props} width={width} />}
      </div>
      <small id={HELP_ID}>{HELP}</small>
    </div>
  );
}

/** As an export has it: at one width, with nothing to point at. */
export function StillChart({ chart }: { chart: Chart }): JSX.Element {
  const { width, height, shapes } = drawChart(chart, STILL_WIDTH);
  return (
    <svg className="still-chart" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      {shapes.map(elementOf)}
    </svg>
  );
}
