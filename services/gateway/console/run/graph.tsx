import { countWithNoun, escapeControlCharacters, excerpt } from "@tercet/base/browser";
import type { StepView } from "@tercet/contracts";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { toneOf, underscoresToSpaces } from "../components/badge.tsx";
import { navigateOnClick } from "../router.tsx";
import { layOut, NODE_SIZE, type PlanShape } from "./graph-layout.ts";

const ID_LENGTH = 18;
const MAX_ANIMATED_NODES = 50;
/** A graph shrinks this far to fit, and then scrolls. */
const MIN_SCALE = 0.8;
/** The Tab key skips a graph with more nodes than this. The rows below the graph lead to the same steps. */
const MAX_TAB_STOPS = 12;

interface PlanGraphProps {
  steps: StepView[];
  revision: number;
  selected: string | null;
  addressOf(stepId: string): string;
}

/** A batch is drawn as one node, without its items. */
export function PlanGraph({ steps, revision, selected, addressOf }: PlanGraphProps) {
  const nodes = steps.filter(({ item_of }) => !item_of);
  const shape = JSON.stringify(nodes.map(({ id, depends_on }) => [id, depends_on]) satisfies PlanShape);
  const { width, height, places, edges } = useMemo(() => layOut(JSON.parse(shape)), [shape]);
  const acceptedIds = new Set(nodes.filter(({ status }) => status === "accepted").map(({ id }) => id));

  const viewport = useRef<HTMLElement>(null);
  const centredStep =
    nodes.find(({ id }) => id === selected) ?? nodes.find(({ id }) => !acceptedIds.has(id)) ?? nodes[0];
  const centredPosition = centredStep && places.get(centredStep.id);
  const wasScrolledByHand = useRef(false);
  useEffect(() => {
    // The graph scrolls to follow the work, until a person scrolls it by hand.
    const { current: element } = viewport;
    if (!element || !centredPosition || wasScrolledByHand.current) return;
    const scale = Math.min(element.scrollWidth / width, 1);
    element.scrollTo(
      (centredPosition.x + NODE_SIZE.width / 2) * scale - element.clientWidth / 2,
      (centredPosition.y + NODE_SIZE.height / 2) * scale - element.clientHeight / 2,
    );
  }, [centredPosition, width]);
  const stopFollowing = () => {
    wasScrolledByHand.current = true;
  };

  return (
    <section
      class={nodes.length <= MAX_ANIMATED_NODES ? "card graph small" : "card graph"}
      ref={viewport}
      aria-label="The plan as a graph"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll the graph.
      tabIndex={0}
      onWheel={stopFollowing}
      onPointerDown={stopFollowing}
      onKeyDown={stopFollowing}
    >
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: the section has the label, and a title would be a tooltip on every node. */}
      <svg
        viewBox={`0 0 ${width} ${height}`}
        style={{ minWidth: `${width * MIN_SCALE}px`, maxWidth: `${width}px` }}
      >
        {edges.map(({ from, to, path }) => (
          <path key={`${from} ${to}`} d={path} class={acceptedIds.has(from) ? "edge passed" : "edge"} />
        ))}
        {nodes.map((step) => {
          const { x, y } = places.get(step.id) ?? { x: 0, y: 0 };
          const address = addressOf(step.id);
          return (
            <a
              key={step.id}
              href={address}
              onClick={navigateOnClick(address)}
              class={`node ${toneOf(step.status)} ${step.status}`}
              aria-current={step.id === selected}
              tabindex={nodes.length > MAX_TAB_STOPS ? -1 : 0}
            >
              <title>{`${step.id}: ${escapeControlCharacters(step.description)}`}</title>
              <rect x={x} y={y} {...NODE_SIZE} rx={9} />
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

function captionOf(
  { id, status, attempts, revision }: StepView,
  steps: StepView[],
  shownRevision: number,
): string {
  const items = attempts === 0 ? steps.filter(({ item_of }) => item_of === id) : [];
  const acceptedCount = items.filter((item) => item.status === "accepted").length;
  const note =
    (items.length > 0 && `${acceptedCount}/${items.length}`) ||
    (attempts > 1 && countWithNoun(attempts, "attempt")) ||
    (revision < shownRevision && "kept");
  return [underscoresToSpaces(status), note].filter(Boolean).join(" · ");
}
