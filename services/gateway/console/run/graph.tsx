import type { StepView } from "@tercet/contracts";
import { counted, excerpt, safe } from "@tercet/contracts/wording";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { spaced, toneOf } from "../parts.tsx";
import { follow } from "../router.tsx";
import { layOut, NODE, type Shape } from "./layout.ts";

const ID_LENGTH = 18;
const MOST_ANIMATED = 50;
/** A graph shrinks this far to fit, and then scrolls. */
const LEAST_SCALE = 0.8;
/** With more, the rows below are the way for a keyboard, and it is not made to pass each step twice. */
const MOST_TAB_STOPS = 12;

interface GraphProps {
  steps: StepView[];
  revision: number;
  selected: string | null;
  addressOf(stepId: string): string;
}

/** A batch is one node. */
export function Graph({ steps, revision, selected, addressOf }: GraphProps) {
  const nodes = steps.filter(({ item_of }) => !item_of);
  const shape = JSON.stringify(nodes.map(({ id, depends_on }) => [id, depends_on]) satisfies Shape);
  const { width, height, places, edges } = useMemo(() => layOut(JSON.parse(shape)), [shape]);
  const settled = new Set(nodes.filter(({ status }) => status === "accepted").map(({ id }) => id));

  const frame = useRef<HTMLElement>(null);
  const focus =
    nodes.find(({ id }) => id === selected) ?? nodes.find(({ id }) => !settled.has(id)) ?? nodes[0];
  const place = focus && places.get(focus.id);
  const isSteered = useRef(false);
  useEffect(() => {
    // It keeps up with the work until someone scrolls it.
    const { current: element } = frame;
    if (!element || !place || isSteered.current) return;
    const scale = Math.min(element.scrollWidth / width, 1);
    element.scrollTo(
      (place.x + NODE.width / 2) * scale - element.clientWidth / 2,
      (place.y + NODE.height / 2) * scale - element.clientHeight / 2,
    );
  }, [place, width]);
  const steer = () => {
    isSteered.current = true;
  };

  return (
    <section
      class={nodes.length <= MOST_ANIMATED ? "card graph small" : "card graph"}
      ref={frame}
      aria-label="The plan as a graph"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
      tabIndex={0}
      onWheel={steer}
      onPointerDown={steer}
      onKeyDown={steer}
    >
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: its section names it, and a title would hover over every node. */}
      <svg
        viewBox={`0 0 ${width} ${height}`}
        style={{ minWidth: `${width * LEAST_SCALE}px`, maxWidth: `${width}px` }}
      >
        {edges.map(({ from, to, path }) => (
          <path key={`${from} ${to}`} d={path} class={settled.has(from) ? "edge passed" : "edge"} />
        ))}
        {nodes.map((step) => {
          const { x, y } = places.get(step.id) ?? { x: 0, y: 0 };
          const address = addressOf(step.id);
          return (
            <a
              key={step.id}
              href={address}
              onClick={follow(address)}
              class={`node ${toneOf(step.status)} ${step.status}`}
              aria-current={step.id === selected}
              tabindex={nodes.length > MOST_TAB_STOPS ? -1 : 0}
            >
              <title>{`${step.id}: ${safe(step.description)}`}</title>
              <rect x={x} y={y} {...NODE} rx={9} />
              <text x={x + 12} y={y + 23} class="id">
                {excerpt(step.id, ID_LENGTH)}
              </text>
              <text x={x + 12} y={y + 41} class="state">
                {captionOf(step, steps, revision)}
              </text>
            </a>
          );
        })}
      </svg>
    </section>
  );
}

function captionOf({ id, status, attempts, revision }: StepView, steps: StepView[], shown: number): string {
  const items = attempts === 0 ? steps.filter(({ item_of }) => item_of === id) : [];
  const accepted = items.filter((item) => item.status === "accepted").length;
  const note =
    (items.length > 0 && `${accepted}/${items.length}`) ||
    (attempts > 1 && counted(attempts, "attempt")) ||
    (revision < shown && "kept");
  return [spaced(status), note].filter(Boolean).join(" · ");
}
