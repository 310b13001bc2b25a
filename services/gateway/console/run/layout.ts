import { Graph, layout } from "@dagrejs/dagre";

export const NODE = { width: 164, height: 54 };

const GAP = { x: 40, y: 14 };
const MARGIN = 16;
const ORIGIN = { x: 0, y: 0 };
/** Nodes and edges together. Routing 500 steps can hold the page for seconds. */
const MOST_ROUTED = 120;

export type Shape = [id: string, dependencies: string[]][];

interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** Of each node's top left corner. */
  places: Map<string, Point>;
  edges: { from: string; to: string; path: string }[];
}

interface Link {
  from: string;
  to: string;
}

interface Placing {
  places: Map<string, Point>;
  bendsOf(link: Link): Point[];
}

/** From left to right, with steps that may run together one above another. */
export function layOut(shape: Shape): Layout {
  const ids = shape.map(([id]) => id);
  const links = essentialLinks(shape);
  const { places, bendsOf } = (ids.length + links.length <= MOST_ROUTED ? routed : inColumns)(ids, links);
  const edges = links.map((link) => {
    const [start = ORIGIN, end = ORIGIN] = [places.get(link.from), places.get(link.to)];
    const middle = NODE.height / 2;
    return {
      ...link,
      points: [
        { x: start.x + NODE.width, y: start.y + middle },
        ...bendsOf(link),
        { x: end.x, y: end.y + middle },
      ],
    };
  });
  const corners = [...places.values()].map(({ x, y }) => ({ x: x + NODE.width, y: y + NODE.height }));
  const reach = (axis: keyof Point) =>
    [...corners, ...edges.flatMap(({ points }) => points)].reduce(
      (most, point) => Math.max(most, point[axis]),
      0,
    ) + MARGIN;
  return {
    width: reach("x"),
    height: reach("y"),
    places,
    edges: edges.map(({ points, ...link }) => ({ ...link, path: curveThrough(points) })),
  };
}

/** With few crossings, and edges that go round nodes. */
function routed(ids: string[], links: Link[]): Placing {
  const graph = new Graph().setGraph({
    rankdir: "LR",
    nodesep: GAP.y,
    ranksep: GAP.x,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const id of ids) graph.setNode(keyOf(id), { ...NODE });
  for (const { from, to } of links) graph.setEdge(keyOf(from), keyOf(to), {});
  layout(graph);
  const cornerOf = (id: string): Point => {
    const { x, y } = graph.node(keyOf(id));
    return { x: x - NODE.width / 2, y: y - NODE.height / 2 };
  };
  return {
    places: new Map(ids.map((id) => [id, cornerOf(id)])),
    bendsOf({ from, to }) {
      const bends: Point[] = graph.edge(keyOf(from), keyOf(to)).points.slice(1, -1);
      return bends.length > 1 ? bends : [];
    },
  };
}

/** Each step in the column after its last dependency's, in the plan's order. */
function inColumns(ids: string[], links: Link[]): Placing {
  const before = new Map<string, string[]>(ids.map((id) => [id, []]));
  for (const { from, to } of links) before.get(to)?.push(from);
  const columns = new Map<string, number>();
  function columnOf(id: string): number {
    const column = columns.get(id) ?? Math.max(-1, ...(before.get(id) ?? []).map(columnOf)) + 1;
    columns.set(id, column);
    return column;
  }
  const filled: number[] = [];
  const places = ids.map((id): [string, Point] => {
    const column = columnOf(id);
    const row = filled[column] ?? 0;
    filled[column] = row + 1;
    return [id, { x: MARGIN + column * (NODE.width + GAP.x), y: MARGIN + row * (NODE.height + GAP.y) }];
  });
  return { places: new Map(places), bendsOf: () => [] };
}

/** The library keeps nodes in plain objects, and a step may be called `constructor`. */
const keyOf = (id: string) => `step ${id}`;

/** Leaves out each dependency that others imply. It says nothing new, and many of them make a layout slow. */
function essentialLinks(shape: Shape): Link[] {
  const dependencies = new Map(shape);
  const ancestors = new Map<string, Set<string>>();
  const direct = (id: string) => (dependencies.get(id) ?? []).filter((other) => dependencies.has(other));
  function ancestorsOf(id: string): Set<string> {
    const known = ancestors.get(id);
    if (known) return known;
    const found = new Set<string>();
    ancestors.set(id, found);
    for (const other of direct(id).reverse())
      if (!found.has(other)) for (const one of [other, ...ancestorsOf(other)]) found.add(one);
    return found;
  }
  return shape.flatMap(([to]) => {
    const all = direct(to);
    return all
      .filter((from) => !all.some((other) => ancestorsOf(other).has(from)))
      .map((from) => ({ from, to }));
  });
}

function curveThrough(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const before = points[index - 1];
    const middle = ((before?.x ?? x) + x) / 2;
    return before ? `C${middle} ${before.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
  });
  return segments.join("");
}
